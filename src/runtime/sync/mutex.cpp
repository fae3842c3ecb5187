// Mutexes of every kind, and spin locks. The kind is read from glibc's own layout, so that the static
// initialisers work.
#include "runtime/sync/mutex.hpp"

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constexpr int type_bits = 3;
constexpr int robust_bit = 16;
constexpr int destroyed = -1;

/// Memory that was never initialised counts as a default mutex, as it usually works on a fresh heap.
int kind_of(const pthread_mutex_t* mutex) {
  const int kind = mutex->__data.__kind;
  return kind == static_cast<int>(0x01010101U * abi::fill) ? 0 : kind;
}

bool has_type(const pthread_mutex_t* mutex, int type) { return (kind_of(mutex) & type_bits) == type; }
bool is_robust(const pthread_mutex_t* mutex) { return (kind_of(mutex) & robust_bit) != 0; }

void check_not_destroyed(const pthread_mutex_t* mutex) {
  if (mutex->__data.__kind == destroyed)
    fail(FindingKind::sync_misuse, calling_site(), "this mutex has been destroyed");
}

SyncPoint& point_of(pthread_mutex_t* mutex) {
  SyncPoint& point = point_for(mutex);
  check_not_destroyed(mutex);
  // A mutex that was left locked, and whose memory now holds a new one.
  if (point.state != 0 && mutex->__data.__lock == 0)
    point = {.address = point.address, .owner = ThreadId::none};
  return point;
}

void unlink_robust(const SyncPoint& point) {
  SyncPoint** link = &current->robust_locks;
  while (*link != &point) link = &(*link)->next_robust;
  *link = point.next_robust;
}

int take_robust(pthread_mutex_t* mutex, SyncPoint& point) {
  point.next_robust = current->robust_locks;
  current->robust_locks = &point;
  if (!point.unrecoverable) return point.abandoned ? EOWNERDEAD : 0;
  unlock_mutex(mutex);
  return ENOTRECOVERABLE;
}

}  // namespace

int lock_mutex(pthread_mutex_t* mutex, Time deadline) {
  SyncPoint& point = point_of(mutex);
  if (point.owner == current->id) {
    if (has_type(mutex, PTHREAD_MUTEX_RECURSIVE)) return point.count++, journal_lock(point, true), 0;
    if (has_type(mutex, PTHREAD_MUTEX_ERRORCHECK) && deadline != no_wait) return EDEADLK;
  }
  if (!acquire(point, EventKind::lock, deadline)) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  check_not_destroyed(mutex);
  mutex->__data.__lock = 1;
  return is_robust(mutex) ? take_robust(mutex, point) : 0;
}

bool holds_mutex(pthread_mutex_t* mutex) { return point_of(mutex).owner == current->id; }

int unlock_mutex(pthread_mutex_t* mutex) {
  SyncPoint& point = point_of(mutex);
  if (point.owner != current->id) {
    if (has_type(mutex, PTHREAD_MUTEX_RECURSIVE) || has_type(mutex, PTHREAD_MUTEX_ERRORCHECK) ||
        is_robust(mutex))
      return EPERM;
    fail(FindingKind::sync_misuse, calling_site(), "this thread unlocks a mutex that it does not hold");
  }
  if (point.count > 0) return point.count--, journal_lock(point, false), 0;
  if (is_robust(mutex)) unlink_robust(point);
  point.unrecoverable |= point.abandoned;
  release(point, EventKind::unlock);
  mutex->__data.__lock = 0;
  return 0;
}

void abandon_robust_mutexes() {
  while (SyncPoint* point = current->robust_locks) {
    current->robust_locks = point->next_robust;
    point->abandoned = true;
    point->count = 0;
    release(*point, EventKind::unlock);
  }
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT int pthread_mutex_init(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) noexcept {
  if (running()) {
    SyncPoint& point = point_for(mutex);
    point.abandoned = point.unrecoverable = false;
    clear_shadows({point.address, sizeof *mutex});
  }
  return HEDDLE_REAL(pthread_mutex_init)(mutex, attributes);
}

HEDDLE_EXPORT int pthread_mutex_destroy(pthread_mutex_t* mutex) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_destroy, mutex);
  SyncPoint& point = point_for(mutex);
  step_at(point, EventKind::write, Access::write);
  if (point.state != 0 && mutex->__data.__lock != 0)
    fail(FindingKind::sync_misuse, calling_site(), "this mutex is destroyed while it is locked");
  mutex->__data.__kind = destroyed;
  return 0;
}

HEDDLE_EXPORT int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_lock, mutex);
  return lock_mutex(mutex);
}

HEDDLE_EXPORT int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_trylock, mutex);
  return lock_mutex(mutex, no_wait);
}

HEDDLE_EXPORT int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                                          const timespec* when) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_clocklock, mutex, clock, when);
  return lock_mutex(mutex, deadline_at(clock, when));
}

HEDDLE_EXPORT int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* when) noexcept {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, when);
}

HEDDLE_EXPORT int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_unlock, mutex);
  return unlock_mutex(mutex);
}

HEDDLE_EXPORT int pthread_mutex_consistent(pthread_mutex_t* mutex) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_mutex_consistent, mutex);
  SyncPoint& point = point_of(mutex);
  if (!point.abandoned || point.owner != current->id) return EINVAL;
  point.abandoned = false;
  return 0;
}

HEDDLE_EXPORT int pthread_spin_lock(pthread_spinlock_t* lock) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_spin_lock, lock);
  acquire(point_for(lock), EventKind::lock);
  return 0;
}

HEDDLE_EXPORT int pthread_spin_trylock(pthread_spinlock_t* lock) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_spin_trylock, lock);
  return acquire(point_for(lock), EventKind::lock, no_wait) ? 0 : EBUSY;
}

HEDDLE_EXPORT int pthread_spin_unlock(pthread_spinlock_t* lock) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_spin_unlock, lock);
  SyncPoint& point = point_for(lock);
  if (point.owner != current->id)
    fail(FindingKind::sync_misuse, calling_site(), "this thread unlocks a spin lock that it does not hold");
  release(point, EventKind::unlock);
  return 0;
}
