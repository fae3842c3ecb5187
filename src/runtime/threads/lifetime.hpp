// How threads begin and end.
#pragma once

#include <pthread.h>

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

/// Calls `body`, and returns false if the thread called `pthread_exit` instead of returning from it.
bool run_until_thread_exit(void (*body)(void*), void* argument);

/// After `pthread_exit` on the main thread: the program lives until the others have ended.
void outlive_other_threads();

/// Fails as `sync-misuse` if the handle names no thread.
Thread& thread_behind(pthread_t handle);

/// A library's constructor started a thread before the runtime could schedule it.
bool has_unscheduled_threads();

}  // namespace heddle::rt
