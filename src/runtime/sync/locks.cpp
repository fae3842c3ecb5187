#include "runtime/sync/locks.hpp"

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline sync {
namespace {

int take_rwlock(pthread_rwlock_t* lock, EventKind kind, Time deadline) {
  SyncObject& object = sync_object_of(lock);
  object.is_shareable = true;
  if (lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
    add_assumption(AssumptionKind::readers_pass_writers);
  if (object.owner == current().id && deadline != no_wait) return EDEADLK;
  if (!acquire(object, kind, deadline)) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  if (kind == EventKind::lock_shared) held_locks().shared_locks++;
  return 0;
}

bool take_file(FILE* file, Time deadline) {
  SyncObject& lock = sync_object_at(address_of(file));
  if (lock.owner != current().id) return acquire(lock, EventKind::lock, deadline);
  add_hold(lock);
  return true;
}

}  // namespace

int lock_spin(pthread_spinlock_t* lock, Time deadline) {
  return acquire(sync_object_of(lock), EventKind::lock, deadline) ? 0 : EBUSY;
}

int unlock_spin(pthread_spinlock_t* lock) {
  SyncObject& object = sync_object_of(lock);
  if (object.owner != current().id) fail_on_misuse("this thread unlocks a spin lock that it does not hold");
  release(object, EventKind::unlock);
  return 0;
}

int lock_to_read(pthread_rwlock_t* lock, Time deadline) {
  return take_rwlock(lock, EventKind::lock_shared, deadline);
}
int lock_to_write(pthread_rwlock_t* lock, Time deadline) {
  return take_rwlock(lock, EventKind::lock, deadline);
}

int unlock_rwlock(pthread_rwlock_t* lock) {
  SyncObject& object = sync_object_of(lock);
  if (object.owner == current().id) {
    release(object, EventKind::unlock);
    return 0;
  }
  if (held_locks().shared_locks == 0 || object.state == 0 || object.state == held_exclusively)
    fail_on_misuse("this thread unlocks a read-write lock that it does not hold");
  held_locks().shared_locks--;
  release(object, EventKind::unlock_shared);
  return 0;
}

int destroy_rwlock(pthread_rwlock_t* lock) {
  const SyncObject& object = sync_object_of(lock);
  destroy(object);
  if (object.state != 0) fail_on_misuse("this read-write lock is destroyed while it is held");
  return 0;
}

void lock_file(FILE* file) {
  take_file(file, for_ever);
  HEDDLE_REAL(flockfile)(file);
}

int try_to_lock_file(FILE* file) { return take_file(file, no_wait) ? HEDDLE_REAL(ftrylockfile)(file) : 1; }

void unlock_file(FILE* file) {
  HEDDLE_REAL(funlockfile)(file);
  SyncObject& lock = sync_object_at(address_of(file));
  if (lock.count > 0 && lock.owner == current().id)
    drop_hold(lock);
  else
    release(lock, EventKind::unlock);
}

}  // namespace heddle::rt::inline sync
