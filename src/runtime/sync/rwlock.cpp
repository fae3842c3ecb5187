// Read-write locks. A reader gets in whenever no writer holds the lock, which is glibc's default.
#include <pthread.h>

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/time.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

int take(pthread_rwlock_t* lock, EventKind kind, Time deadline) {
  SyncPoint& point = point_for(lock);
  point.shareable = true;
  if (lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
    add_assumption(AssumptionKind::readers_pass_writers);
  if (point.owner == current->id && deadline != no_wait) return EDEADLK;
  if (!acquire(point, kind, deadline)) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  if (kind == EventKind::lock_shared) current->shared_locks++;
  return 0;
}

}  // namespace

#define HEDDLE_RWLOCK(side, kind)                                                             \
  HEDDLE_EXPORT int pthread_rwlock_##side##lock(pthread_rwlock_t* lock) noexcept {            \
    HEDDLE_ONLY_IN_RUN(pthread_rwlock_##side##lock, lock);                                    \
    return take(lock, kind, for_ever);                                                        \
  }                                                                                           \
  HEDDLE_EXPORT int pthread_rwlock_try##side##lock(pthread_rwlock_t* lock) noexcept {         \
    HEDDLE_ONLY_IN_RUN(pthread_rwlock_try##side##lock, lock);                                 \
    return take(lock, kind, no_wait);                                                         \
  }                                                                                           \
  HEDDLE_EXPORT int pthread_rwlock_clock##side##lock(pthread_rwlock_t* lock, clockid_t clock, \
                                                     const timespec* when) noexcept {         \
    HEDDLE_ONLY_IN_RUN(pthread_rwlock_clock##side##lock, lock, clock, when);                  \
    return take(lock, kind, deadline_at(clock, when));                                        \
  }                                                                                           \
  HEDDLE_EXPORT int pthread_rwlock_timed##side##lock(pthread_rwlock_t* lock,                  \
                                                     const timespec* when) noexcept {         \
    return pthread_rwlock_clock##side##lock(lock, CLOCK_REALTIME, when);                      \
  }
HEDDLE_RWLOCK(rd, EventKind::lock_shared)
HEDDLE_RWLOCK(wr, EventKind::lock)

HEDDLE_EXPORT int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_rwlock_unlock, lock);
  SyncPoint& point = point_for(lock);
  if (point.owner == current->id) return release(point, EventKind::unlock), 0;
  if (current->shared_locks == 0 || point.state == 0 || point.state == held_exclusively)
    fail(FindingKind::sync_misuse, calling_site(),
         "this thread unlocks a read-write lock that it does not hold");
  current->shared_locks--;
  release(point, EventKind::unlock_shared);
  return 0;
}

HEDDLE_EXPORT int pthread_rwlock_destroy(pthread_rwlock_t* lock) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_rwlock_destroy, lock);
  if (step_at(point_for(lock), EventKind::write, Access::write).before != 0)
    fail(FindingKind::sync_misuse, calling_site(), "this read-write lock is destroyed while it is held");
  return 0;
}
