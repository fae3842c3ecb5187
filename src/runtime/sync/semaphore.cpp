// Semaphores and barriers.
#include <pthread.h>
#include <semaphore.h>

#include <cerrno>
#include <climits>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/cancellation.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

int fail_with(int error) {
  errno = error;
  return -1;
}

/// One that was set up before the run has its count in libc's layout.
SyncPoint& point_of(sem_t* semaphore) {
  SyncPoint& point = point_for(semaphore);
  if (!point.initialized) {
    int count = 0;
    HEDDLE_REAL(sem_getvalue)(semaphore, &count);
    point.state = std::max(count, 0);
    point.initialized = true;
  }
  return point;
}

int take(sem_t* semaphore, Time deadline) {
  if (deadline != no_wait) cancellation_point();
  if (acquire(point_of(semaphore), EventKind::take, deadline)) return 0;
  return fail_with(deadline == no_wait ? EAGAIN : ETIMEDOUT);
}

}  // namespace

HEDDLE_EXPORT int sem_init(sem_t* semaphore, int shared, unsigned count) noexcept {
  HEDDLE_ONLY_IN_RUN(sem_init, semaphore, shared, count);
  if (count > SEM_VALUE_MAX) return fail_with(EINVAL);
  SyncPoint& point = point_for(semaphore);
  step_at(point, EventKind::write, Access::write).after = count;
  point.state = count;
  point.initialized = true;
  note_progress();
  return 0;
}

HEDDLE_EXPORT int sem_wait(sem_t* semaphore) {
  HEDDLE_ONLY_IN_RUN(sem_wait, semaphore);
  return take(semaphore, for_ever);
}

HEDDLE_EXPORT int sem_trywait(sem_t* semaphore) noexcept {
  HEDDLE_ONLY_IN_RUN(sem_trywait, semaphore);
  return take(semaphore, no_wait);
}

HEDDLE_EXPORT int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* when) {
  HEDDLE_ONLY_IN_RUN(sem_clockwait, semaphore, clock, when);
  const Time deadline = deadline_at(clock, when);
  return is_valid(*when) ? take(semaphore, deadline) : fail_with(EINVAL);
}

HEDDLE_EXPORT int sem_timedwait(sem_t* semaphore, const timespec* when) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, when);
}

HEDDLE_EXPORT int sem_post(sem_t* semaphore) noexcept {
  HEDDLE_ONLY_IN_RUN(sem_post, semaphore);
  release(point_of(semaphore), EventKind::give);
  return 0;
}

HEDDLE_EXPORT int sem_getvalue(sem_t* semaphore, int* count) noexcept {
  HEDDLE_ONLY_IN_RUN(sem_getvalue, semaphore, count);
  SyncPoint& point = point_of(semaphore);
  const Word state = step_at(point, EventKind::read, Access::read).before;
  journal_read({address_of(&point.state), sizeof point.state}, state, 0);
  store_result(calling_site(), count, static_cast<int>(state));
  return 0;
}

HEDDLE_EXPORT int pthread_barrier_init(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes,
                                       unsigned parties) noexcept {
  const int error = HEDDLE_REAL(pthread_barrier_init)(barrier, attributes, parties);
  if (error == 0 && running()) {
    SyncPoint& point = point_for(barrier);
    point.count = parties;
    point.state = 0;
  }
  return error;
}

HEDDLE_EXPORT int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_barrier_wait, barrier);
  SyncPoint& point = point_for(barrier);
  Event& step = step_at(point, EventKind::arrive, Access::write);
  if (point.count == 0) fail(FindingKind::sync_misuse, calling_site(), "this barrier is not initialised");
  note_progress();
  step.expected = point.count;
  step.after = point.state = (point.state + 1) % point.count;
  if (point.state != 0) {
    release_into(point.clock);
    current->queue = &point;
    await_wake(point, for_ever);
    return 0;
  }
  acquire_from(point.clock);
  point.clock.clear();
  for (Thread* thread : live_threads())
    if (thread->queue == &point) wake(*thread);
  return PTHREAD_BARRIER_SERIAL_THREAD;
}

HEDDLE_EXPORT int pthread_barrier_destroy(pthread_barrier_t* barrier) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_barrier_destroy, barrier);
  SyncPoint& point = point_for(barrier);
  if (step_at(point, EventKind::write, Access::write).before != 0)
    fail(FindingKind::sync_misuse, calling_site(), "this barrier is destroyed while a thread waits at it");
  point.count = 0;
  return 0;
}
