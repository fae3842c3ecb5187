// What a thread has to destroy as it ends. libc would do it as the real thread exits, which it never does.
#pragma once

#include <pthread.h>

#include "runtime/base/rewind.hpp"
#include "runtime/base/threads.hpp"

namespace heddle::rt::inline sync {

using Destructor = void (*)(void*);

struct ThreadDestructors : RunPart<ThreadDestructors> {
  /// Of a `thread_local` object.
  struct Registered {
    Destructor destructor;
    void* object;
    const Registered* earlier;
  };

  struct OfThread {
    const Registered* latest = nullptr;
  };

  /// Forgets the keys that the run made.
  ~ThreadDestructors();

  PerThread<OfThread> threads;
  /// By key.
  RunMap<bool> is_deleted;
};

/// After libc has made the key, in a run or before the first.
void add_key(pthread_key_t key, Destructor destructor);
void remove_key(pthread_key_t key);
bool key_exists(pthread_key_t key);
void add_keys(MemoryImage& image);
/// As `__cxa_thread_atexit_impl`.
int add_thread_local(Destructor destructor, void* object);

void run_thread_local_destructors();
void run_key_destructors();

}  // namespace heddle::rt::inline sync
