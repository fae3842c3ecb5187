// What kind of mutex, condition variable, read-write lock or barrier some memory holds.
//
// The layout of these objects is libc's own, so heddle reads none of their fields. It notes which bytes each
// `init` call leaves, with the attributes that the call was given, and knows them again wherever they lie.
#pragma once

#include <pthread.h>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline sync {

struct Attributes {
  // Of a mutex.
  bool is_recursive = false;
  bool checks_errors = false;
  bool is_robust = false;
  /// Of a read-write lock: a waiting writer holds readers back.
  bool prefers_writers = false;
  /// Of a mutex with `PTHREAD_PRIO_PROTECT`; otherwise 0.
  int ceiling = 0;
  /// Of a condition variable.
  clockid_t clock = CLOCK_REALTIME;
  /// Of a barrier.
  unsigned parties = 0;
};

/// Each takes null for the defaults.
Attributes read_attributes(const pthread_mutexattr_t* given);
Attributes read_attributes(const pthread_condattr_t* given);
Attributes read_attributes(const pthread_rwlockattr_t* given);

/// After libc has initialised the object, in a run or before the first.
void note_attributes(Range object, const Attributes& attributes);

/// Whether an `init` call has left these bytes, here or elsewhere.
bool is_noted(Range object);

/// Memory that no `init` call made has the defaults, unless a static initialiser says otherwise.
Attributes attributes_of(const pthread_mutex_t* mutex);
Attributes attributes_of(const pthread_cond_t* condition);
Attributes attributes_of(const pthread_rwlock_t* lock);
Attributes attributes_of(const pthread_barrier_t* barrier);

template <class T>
Range bytes_of(T* object) {
  return {address_of(object), sizeof(T)};
}

}  // namespace heddle::rt::inline sync
