// How threads begin and end. Each function that returns an `int` does as its POSIX namesake.
#pragma once

#include <pthread.h>

#include "runtime/base/threads.hpp"
#include "runtime/symbolic/expressions.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline sync {

using Routine = void* (*)(void*);

enum class RoutineOrigin : std::uint8_t {
  program,
  /// That of `std::thread`, which does nothing but call the program.
  cpp_library,
  other_library,
};

RoutineOrigin origin_of(Routine routine);

struct Lifetime {
  Routine routine = nullptr;
  Value argument;
  Value result;
  /// 1 once the routine is over, so that the thread can be joined. The main thread still has to exit after
  /// that. A word, since the spin detector reads it as memory.
  Word has_finished = 0;
  bool is_detached = false;
  bool is_joined = false;
};

struct Lifetimes : RunPart<Lifetimes> {
  PerThread<Lifetime> threads;
};

inline Lifetime& lifetime_of(const Thread& thread) { return part<Lifetimes>().threads[thread]; }

Thread& create_thread(pthread_t* handle, const pthread_attr_t* attributes, Routine routine, Value argument);
int join_thread(pthread_t handle, void** result, Time deadline);
/// Waits for a thread's end, and leaves it joinable. Any number of threads may do so.
void await_thread(pthread_t handle);
int detach_thread(pthread_t handle);
int cancel_thread(pthread_t handle);
[[noreturn]] void exit_thread(Value result);

/// Calls `body`, and returns false if the thread called `pthread_exit` instead of returning from it.
bool run_until_thread_exit(void (*body)(void*), void* argument);

/// After `pthread_exit` on the main thread: the program lives until the other threads have ended.
void outlive_other_threads();

/// Fails as `sync-misuse` if the handle has never named a thread.
Thread& thread_once_behind(pthread_t handle);
/// Also fails if the handle's lifetime is over. For another thread's handle, this is a step.
Thread& thread_behind(pthread_t handle);

}  // namespace heddle::rt::inline sync
