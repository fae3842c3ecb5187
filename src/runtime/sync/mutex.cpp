#include "runtime/sync/mutex.hpp"

#include <cerrno>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/setup.hpp"
#include "runtime/sync/x86_atomics.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr const char* noun = "mutex";

/// The priorities of Linux's `SCHED_FIFO`.
constexpr int lowest_ceiling = 1;
constexpr int highest_ceiling = 99;

/// The mark of a mutex that is held hides what its bytes were.
Attributes attributes_behind(const SyncObject& lock) {
  return lock.mark == Mark::held ? lock.attributes : attributes_of(pointer_to<pthread_mutex_t>(lock.address));
}

int ceiling_of(const SyncObject& lock) {
  return lock.changed_ceiling != 0 ? lock.changed_ceiling : attributes_behind(lock).ceiling;
}

void let_go(SyncObject& lock) {
  release(lock, EventKind::unlock);
  note_locked_instruction();
  if (lock.attributes.is_robust) unlink_robust(lock, current());
  remove_mark(lock);
}

/// POSIX defines this error. For `std::recursive_mutex`, which drops it, the call is undefined.
int refuse_recursive_unlock() {
  const abi::Site site = calling_site();
  if (!in_user_code(site) || !result_is_used(site))
    add_gap(site, GapKind::not_followed, {"unlocking a recursive mutex that the thread does not hold"});
  return EPERM;
}

int take_robust(SyncObject& lock) {
  SyncObject*& first = held_locks(current()).robust_locks;
  lock.next_robust = first;
  first = &lock;
  if (!lock.is_unrecoverable) return lock.is_abandoned ? EOWNERDEAD : 0;
  let_go(lock);
  return ENOTRECOVERABLE;
}

}  // namespace

bool holds_mutex(pthread_mutex_t* mutex) { return sync_object_of(mutex).owner == current().id; }

bool checks_owner(pthread_mutex_t* mutex) {
  const Attributes attributes = attributes_behind(sync_object_of(mutex));
  return attributes.checks_errors || attributes.is_robust;
}

int init_mutex(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) {
  return initialise_with(bytes_of(mutex), noun, read_attributes(attributes),
                         [&] { return HEDDLE_REAL(pthread_mutex_init)(mutex, attributes); });
}

int init_c11_mutex(mtx_t* mutex, int type) {
  static_assert(thrd_success == 0);
  return initialise_with(bytes_of(mutex), noun, {.is_recursive = (type & mtx_recursive) != 0},
                         [&] { return HEDDLE_REAL(mtx_init)(mutex, type); });
}

int destroy_mutex(pthread_mutex_t* mutex) {
  destroy(bytes_of(mutex), noun);
  return 0;
}

int lock_mutex(pthread_mutex_t* mutex, Time deadline) {
  SyncObject& lock = sync_object_of(mutex);
  if (lock.owner == current().id) {
    if (lock.attributes.is_recursive) {
      add_hold(lock);
      return 0;
    }
    if (lock.attributes.checks_errors && deadline != no_wait) return EDEADLK;
  }
  const bool is_taken = acquire(lock, EventKind::lock, deadline);
  check_not_destroyed(lock);
  if (!is_taken) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  check_initialised(mutex);
  lock.attributes = attributes_of(mutex);
  if (lock.attributes.ceiling != 0) add_assumption(AssumptionKind::requests_granted);
  set_mark(lock, Mark::held);
  return lock.attributes.is_robust ? take_robust(lock) : 0;
}

int unlock_mutex(pthread_mutex_t* mutex) {
  SyncObject& lock = sync_object_of(mutex);
  if (lock.owner != current().id) {
    if (attributes_behind(lock).is_recursive) return refuse_recursive_unlock();
    if (checks_owner(mutex)) return EPERM;
    fail_on_misuse("this thread unlocks a mutex that it does not hold");
  }
  if (lock.count > 0) {
    drop_hold(lock);
    return 0;
  }
  lock.is_unrecoverable |= lock.is_abandoned;
  let_go(lock);
  return 0;
}

int make_consistent(pthread_mutex_t* mutex) {
  SyncObject& lock = sync_object_of(mutex);
  if (lock.owner != current().id || !lock.is_abandoned) return EINVAL;
  lock.is_abandoned = false;
  note_progress();
  return 0;
}

int get_ceiling(const pthread_mutex_t* mutex, int* ceiling) {
  const SyncObject& lock = sync_object_of(mutex);
  perform(calling_site(), effect_on(lock, EventKind::read, Mode::read));
  check_not_destroyed(lock);
  const int found = ceiling_of(lock);
  if (found == 0) return EINVAL;
  // The spin detector does not see the ceiling change.
  note_progress();
  store_result(ceiling, found);
  return 0;
}

int set_ceiling(pthread_mutex_t* mutex, int ceiling, int* old) {
  SyncObject& lock = sync_object_of(mutex);
  if (ceiling_of(lock) == 0 || ceiling < lowest_ceiling || ceiling > highest_ceiling) return EINVAL;
  const int error = lock_mutex(mutex);
  if (error != 0) return error;
  const int before = ceiling_of(lock);
  lock.changed_ceiling = ceiling;
  note_progress();
  unlock_mutex(mutex);
  if (old != nullptr) store_result(old, before);
  return 0;
}

void abandon_robust_mutexes() {
  while (SyncObject* lock = held_locks(current()).robust_locks) {
    lock->is_abandoned = true;
    lock->count = 0;
    let_go(*lock);
  }
}

}  // namespace heddle::rt::inline sync
