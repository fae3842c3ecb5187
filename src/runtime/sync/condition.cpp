#include "runtime/sync/condition.hpp"

#include <cerrno>

#include "runtime/schedule/perform.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {

clockid_t clock_of(pthread_cond_t* condition) {
  // glibc keeps the attribute in this bit.
  constexpr unsigned monotonic_bit = 2;
  sync_object_of(condition);
  const unsigned bits = condition->__data.__wrefs;
  return (bits & monotonic_bit) != 0 && bits != uninitialised<unsigned> ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  const SyncObject& queue = sync_object_of(condition);
  if (!holds_mutex(mutex)) {
    if (checks_errors(mutex)) return EPERM;
    fail_on_misuse("this thread waits on a condition without holding the mutex");
  }
  // The request is looked at before the choice, which is a step of its own.
  cancellation_point();
  const bool is_spurious = choose_spurious(calling_site());
  perform(calling_site(), effect_on(queue, EventKind::wait, Mode::write));
  if (must_cancel(current())) act_on_cancel();

  WaitQueues::Waiter& self = waiter(current());
  self.queue = &queue;
  self.is_cancellable = true;
  unlock_mutex(mutex);
  const bool is_woken = await_wake(queue, is_spurious ? current_time() : deadline);
  const bool is_cancelled =
      is_woken && must_cancel(current()) && self.woken_by == cancellation_of(current()).requested_by;
  const int error = lock_mutex(mutex);
  if (is_cancelled) act_on_cancel();
  return error != 0 || is_woken || is_spurious ? error : ETIMEDOUT;
}

int wake_from_condition(pthread_cond_t* condition, unsigned count) {
  notify(sync_object_of(condition), count, Space::sync_object);
  return 0;
}

int destroy_condition(pthread_cond_t* condition) {
  const SyncObject& queue = sync_object_of(condition);
  destroy(queue);
  if (waiters_in(queue) > 0)
    fail_on_misuse("this condition variable is destroyed while a thread waits on it");
  return 0;
}

}  // namespace heddle::rt::inline sync
