// Condition variables.
#include <pthread.h>

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/cancellation.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

/// glibc keeps the attribute in this bit.
clockid_t clock_of(const pthread_cond_t* condition) {
  return (condition->__data.__wrefs & 2) != 0 && condition->__data.__wrefs != 0x01010101U * abi::fill
             ? CLOCK_MONOTONIC
             : CLOCK_REALTIME;
}

int wait(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  SyncPoint& queue = point_for(condition);
  if (!holds_mutex(mutex)) {
    if ((mutex->__data.__kind & 3) == PTHREAD_MUTEX_ERRORCHECK) return EPERM;
    fail(FindingKind::sync_misuse, calling_site(),
         "this thread waits on a condition without holding the mutex");
  }
  cancellation_point();
  const bool spurious = choose_spurious(calling_site());
  note_progress();
  step_at(queue, EventKind::wait, Access::write);
  if (must_cancel(*current)) act_on_cancel();
  current->queue = &queue;
  current->wait_is_cancellable = true;
  unlock_mutex(mutex);
  const bool woken = await_wake(queue, spurious ? current->time : deadline);
  const bool cancelled = woken && must_cancel(*current) && current->woken_by == current->cancelled_by;
  const int error = lock_mutex(mutex);
  if (cancelled) act_on_cancel();
  return error != 0 || woken || spurious ? error : ETIMEDOUT;
}

int wake_some(pthread_cond_t* condition, unsigned count) {
  SyncPoint& queue = point_for(condition);
  notify(queue, count, Liveness::required);
  return 0;
}

}  // namespace

HEDDLE_EXPORT int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  HEDDLE_ONLY_IN_RUN(pthread_cond_wait, condition, mutex);
  return wait(condition, mutex, for_ever);
}

HEDDLE_EXPORT int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                         const timespec* when) {
  HEDDLE_ONLY_IN_RUN(pthread_cond_clockwait, condition, mutex, clock, when);
  const Time deadline = deadline_at(clock, when);
  return is_valid(*when) ? wait(condition, mutex, deadline) : EINVAL;
}

HEDDLE_EXPORT int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                         const timespec* when) {
  HEDDLE_ONLY_IN_RUN(pthread_cond_timedwait, condition, mutex, when);
  point_for(condition);
  return pthread_cond_clockwait(condition, mutex, clock_of(condition), when);
}

HEDDLE_EXPORT int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_cond_signal, condition);
  return wake_some(condition, 1);
}

HEDDLE_EXPORT int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_cond_broadcast, condition);
  return wake_some(condition, max_threads);
}

HEDDLE_EXPORT int pthread_cond_destroy(pthread_cond_t* condition) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_cond_destroy, condition);
  SyncPoint& queue = point_for(condition);
  step_at(queue, EventKind::write, Access::write);
  if (waiters_in(queue) > 0)
    fail(FindingKind::sync_misuse, calling_site(),
         "this condition variable is destroyed while a thread waits on it");
  return 0;
}
