#include "runtime/sync/sync_point.hpp"

#include "runtime/memory/bounds.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/cancellation.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constinit WordMap<SyncPoint*> points;
constinit Buffer<SyncPoint*, 1 << 24> polled_locks;

SyncPoint& subject_of(const Thread& thread) { return *static_cast<SyncPoint*>(thread.subject); }
Range name_of(const SyncPoint& point) { return {stable_name(point.address), 1}; }

Readiness poll_blocking(Thread& thread) {
  Event& step = thread.next;
  step.kind = step.intent;
  step.source = EventId::none;
  step.before = subject_of(thread).state;
  if (admits(step.intent, step.before)) return Readiness::ready;
  return step.intent == EventKind::take && is_interrupted_by_cancel(thread) ? Readiness::ready
                                                                            : Readiness::blocked;
}

Readiness poll_attempt(Thread& thread) {
  Event& step = thread.next;
  const SyncPoint& point = subject_of(thread);
  step.before = point.state;
  const bool succeeds = admits(step.intent, step.before);
  // Readers commute with each other, so a writer that they can turn away has to conflict with them.
  const bool writes = step.intent != EventKind::lock_shared && (succeeds || point.shareable);
  step.kind = succeeds ? step.intent : EventKind::read;
  step.access = writes ? Access::write : Access::read;
  step.flags = succeeds ? Event::attempt : Event::attempt | Event::failed;
  return succeeds || thread.deadline == no_wait ? Readiness::ready : Readiness::reluctant;
}

Readiness poll_wake(Thread& thread) {
  thread.next.source = thread.queue == nullptr ? thread.woken_by : EventId::none;
  return thread.queue == nullptr ? Readiness::ready : Readiness::blocked;
}

Readiness poll_wake_or_expiry(Thread& thread) {
  thread.next.flags = thread.queue == nullptr ? Event::attempt : Event::attempt | Event::failed;
  return poll_wake(thread) == Readiness::ready ? Readiness::ready : Readiness::reluctant;
}

Readiness poll_one_of_waiters(Thread& thread) {
  thread.next.alternatives = std::max(waiters_in(subject_of(thread)), 1U);
  return Readiness::ready;
}

/// The step itself touches no memory of the queue's, which may be gone by then.
Event& queue_step(SyncPoint& queue, EventKind kind, Poll poll, std::uint8_t flags = 0) {
  return take_step(calling_site(), step_on_name(name_of(queue), kind, Access::write, flags), poll, &queue);
}

}  // namespace

void reset_sync_points() {
  points.clear();
  polled_locks.clear();
}

SyncPoint& point_at(Word address) {
  SyncPoint*& point = points[address];
  if (point == nullptr) {
    point = run_arena.make<SyncPoint>();
    point->address = address;
    point->owner = ThreadId::none;
  }
  return *point;
}

SyncPoint* find_point(Word address) {
  SyncPoint** point = points.find(address);
  return point != nullptr ? *point : nullptr;
}

void use_object(const SyncPoint& point, Word size) {
  check_bounds(calling_site(), {point.address, size}, point.address, Use::write);
}

Event& step_at(SyncPoint& point, EventKind kind, Access access, Poll poll, std::uint8_t flags) {
  const abi::Site site = calling_site();
  Event& step = take_step(site, step_on_name(name_of(point), kind, access, flags), poll, &point);
  step.before = step.after = point.state;
  if (!alone()) {
    const Range first_byte = {point.address, 1};
    check_for_race(site, first_byte, Touching::synchronisation,
                   check_bounds(site, first_byte, point.address, Use::write));
  }
  return step;
}

void acquire_from(const Clock& clock) {
  if (!alone()) current->clock.join(clock);
}

void release_into(Clock& clock) {
  if (alone()) return;
  journal_release();
  clock.join(current->clock);
  current->clock.tick(current->rank);
  revoke_tags();
}

bool acquire(SyncPoint& point, EventKind kind, Time deadline) {
  if (kind != EventKind::take) journal_before_lock();
  const bool blocks = deadline == for_ever;
  point.tried |= !blocks;
  current->deadline = deadline;
  Event& step = step_at(point, kind, kind == EventKind::lock_shared ? Access::read : Access::write,
                        blocks ? poll_blocking : poll_attempt, blocks ? 0 : Event::attempt);
  if (!admits(kind, point.state)) {
    if (blocks) act_on_cancel();
    journal_read({address_of(&point.state), sizeof point.state}, point.state, 0);
    wait_until(deadline);
    return false;
  }
  acquire_from(point.clock);
  if (kind == EventKind::lock) {
    point.state = held_exclusively;
    point.owner = current->id;
    acquire_from(point.readers_clock);
  } else {
    point.state += kind == EventKind::take ? -1 : 1;
  }
  step.after = point.state;
  if (kind == EventKind::take)
    note_progress();
  else
    journal_lock(point, true);
  return true;
}

void release(SyncPoint& point, EventKind kind) {
  const bool shared = kind == EventKind::unlock_shared;
  Event& step = step_at(point, kind, shared ? Access::read : Access::write);
  if (kind == EventKind::unlock) {
    point.state = 0;
    point.owner = ThreadId::none;
  } else {
    point.state += shared ? -1 : 1;
  }
  step.after = point.state;
  if (kind == EventKind::give)
    note_progress();
  else
    journal_lock(point, false);
  release_into(shared ? point.readers_clock : point.clock);
}

bool await_wake(SyncPoint& queue, Time deadline) {
  current->deadline = deadline;
  if (deadline == for_ever)
    take_step(calling_site(), step_on_name(name_of(queue), EventKind::resume, Access::none), poll_wake,
              &queue);
  else
    queue_step(queue, EventKind::resume, poll_wake_or_expiry, Event::attempt);
  note_progress();
  current->wait_is_cancellable = false;
  if (current->queue == nullptr) {
    acquire_from(current->wake_clock);
    current->time = std::max(current->time, current->wake_time);
    return true;
  }
  current->queue = nullptr;
  wait_until(deadline);
  return false;
}

unsigned waiters_in(const SyncPoint& queue) {
  return std::ranges::count_if(live_threads(), [&](const Thread* thread) { return thread->queue == &queue; });
}

void wake(Thread& waiter) {
  waiter.queue = nullptr;
  waiter.woken_by = current->last_step;
  waiter.wake_time = current->time;
  release_into(waiter.wake_clock);
}

unsigned notify(SyncPoint& queue, unsigned count, Liveness liveness) {
  const bool wakes_all = count >= max_threads;
  unsigned woken = 0;
  for (unsigned round = 0; round < (wakes_all ? 1 : count) && woken == round; round++) {
    const Poll poll = wakes_all ? nullptr : poll_one_of_waiters;
    Event& step = liveness == Liveness::required ? step_at(queue, EventKind::notify, Access::write, poll)
                                                 : queue_step(queue, EventKind::notify, poll);
    step.expected = wakes_all ? max_threads : 1;
    unsigned to_pass = step.choice;
    for (Thread* thread : live_threads()) {
      if (thread->queue != &queue || (!wakes_all && to_pass-- != 0)) continue;
      wake(*thread);
      woken++;
    }
  }
  note_progress();
  return woken;
}

bool mark_polled(SyncPoint& lock) {
  if (!lock.polled) polled_locks.push(&lock);
  lock.polled = true;
  return is_watched_name(name_of(lock));
}

void watch_contended_polls() {
  for (const SyncPoint* lock : polled_locks)
    if (lock->tried && !is_watched_name(name_of(*lock))) add_racing(name_of(*lock));
}

}  // namespace heddle::rt
