#include "runtime/sync/mutex.hpp"

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline sync {
namespace {

// Of glibc's `__kind`.
constexpr int type_bits = 3;
constexpr int robust_bit = 16;
constexpr int destroyed = -1;

/// Memory that was never initialised counts as a default mutex, as it usually works on a fresh heap.
int kind_of(const pthread_mutex_t* mutex) {
  const int kind = mutex->__data.__kind;
  return kind == static_cast<int>(uninitialised<unsigned>) ? 0 : kind;
}

bool is_recursive(const pthread_mutex_t* mutex) {
  return (kind_of(mutex) & type_bits) == PTHREAD_MUTEX_RECURSIVE;
}
bool is_robust(const pthread_mutex_t* mutex) { return (kind_of(mutex) & robust_bit) != 0; }

void check_not_destroyed(const pthread_mutex_t* mutex) {
  if (mutex->__data.__kind == destroyed) fail_on_misuse("this mutex has been destroyed");
}

SyncObject& lock_of(pthread_mutex_t* mutex) {
  SyncObject& lock = sync_object_of(mutex);
  check_not_destroyed(mutex);
  // A mutex that was left locked, and whose memory now holds a new one.
  if (lock.state != 0 && mutex->__data.__lock == 0) lock = {lock.address};
  return lock;
}

void unlink_robust(const SyncObject& lock) {
  SyncObject** link = &held_locks().robust_locks;
  while (*link != &lock) link = &(*link)->next_robust;
  *link = lock.next_robust;
}

int take_robust(pthread_mutex_t* mutex, SyncObject& lock) {
  lock.next_robust = held_locks().robust_locks;
  held_locks().robust_locks = &lock;
  if (!lock.is_unrecoverable) return lock.is_abandoned ? EOWNERDEAD : 0;
  unlock_mutex(mutex);
  return ENOTRECOVERABLE;
}

}  // namespace

bool checks_errors(const pthread_mutex_t* mutex) {
  return (kind_of(mutex) & type_bits) == PTHREAD_MUTEX_ERRORCHECK;
}
bool holds_mutex(pthread_mutex_t* mutex) { return lock_of(mutex).owner == current().id; }

int init_mutex(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) {
  SyncObject& lock = sync_object_of(mutex);
  lock.is_abandoned = false;
  lock.is_unrecoverable = false;
  clear_shadows({lock.address, sizeof *mutex});
  return HEDDLE_REAL(pthread_mutex_init)(mutex, attributes);
}

int destroy_mutex(pthread_mutex_t* mutex) {
  const SyncObject& lock = sync_object_of(mutex);
  destroy(lock);
  if (lock.state != 0 && mutex->__data.__lock != 0)
    fail_on_misuse("this mutex is destroyed while it is locked");
  mutex->__data.__kind = destroyed;
  return 0;
}

int lock_mutex(pthread_mutex_t* mutex, Time deadline) {
  SyncObject& lock = lock_of(mutex);
  if (lock.owner == current().id) {
    if (is_recursive(mutex)) {
      add_hold(lock);
      return 0;
    }
    if (checks_errors(mutex) && deadline != no_wait) return EDEADLK;
  }
  if (!acquire(lock, EventKind::lock, deadline)) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  check_not_destroyed(mutex);
  mutex->__data.__lock = 1;
  return is_robust(mutex) ? take_robust(mutex, lock) : 0;
}

int unlock_mutex(pthread_mutex_t* mutex) {
  SyncObject& lock = lock_of(mutex);
  if (lock.owner != current().id) {
    if (is_recursive(mutex) || checks_errors(mutex) || is_robust(mutex)) return EPERM;
    fail_on_misuse("this thread unlocks a mutex that it does not hold");
  }
  if (lock.count > 0) {
    drop_hold(lock);
    return 0;
  }
  if (is_robust(mutex)) unlink_robust(lock);
  lock.is_unrecoverable |= lock.is_abandoned;
  release(lock, EventKind::unlock);
  mutex->__data.__lock = 0;
  return 0;
}

int make_consistent(pthread_mutex_t* mutex) {
  SyncObject& lock = lock_of(mutex);
  if (!lock.is_abandoned || lock.owner != current().id) return EINVAL;
  lock.is_abandoned = false;
  return 0;
}

void abandon_robust_mutexes() {
  while (SyncObject* lock = held_locks().robust_locks) {
    held_locks().robust_locks = lock->next_robust;
    lock->is_abandoned = true;
    lock->count = 0;
    release(*lock, EventKind::unlock);
  }
}

}  // namespace heddle::rt::inline sync
