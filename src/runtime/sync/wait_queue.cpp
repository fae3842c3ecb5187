#include "runtime/sync/wait_queue.hpp"

#include <utility>

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline sync {
namespace {

Readiness poll_wake(const Condition& condition, Event& pending) {
  const auto& state = *static_cast<const WaitQueues::Waiter*>(condition.subject);
  const bool is_woken = state.queue == nullptr;
  pending.source = is_woken ? state.woken_by : EventId::none;
  if (condition.deadline == for_ever) return is_woken ? Readiness::ready : Readiness::blocked;
  // Only a wait that can time out takes itself off the queue.
  pending.access = awaits_deadline(*thread_named(pending.thread)) ? Access::none : Access::write;
  pending.flags = is_woken ? Event::attempt : Event::attempt | Event::failed;
  return is_woken ? Readiness::ready : Readiness::by_time_out;
}

Readiness poll_one_of_waiters(const Condition& condition, Event& pending) {
  pending.alternatives = std::max(waiters_in(*static_cast<const SyncObject*>(condition.subject)), 1U);
  return Readiness::ready;
}

HEDDLE_INLINE Effect notification(const SyncObject& queue, Space space, unsigned count) {
  return {.kind = EventKind::notify,
          .accesses = {Use{.where = {space, {queue.address, 1}}, .mode = Mode::write, .state = &queue.state}},
          .is_progress = true,
          .expected = count};
}

unsigned notify_all(const SyncObject& queue, Space space) {
  perform(calling_site(), notification(queue, space, max_threads));
  const unsigned count = waiters_in(queue);
  wake_all(queue);
  return count;
}

/// Returns false if no thread waits.
bool notify_one(const SyncObject& queue, Space space) {
  Effect effect = notification(queue, space, 1);
  effect.enabled_when = {poll_one_of_waiters, &queue};
  unsigned to_pass = 0;
  perform(calling_site(), effect, [&](Operation& operation) { to_pass = operation.choice(); });
  for (const Thread* thread : live_threads()) {
    if (waiter(*thread).queue != &queue) continue;
    if (to_pass == 0) {
      wake(*thread);
      return true;
    }
    to_pass--;
  }
  return false;
}

}  // namespace

WaitEnd await_wake(const SyncObject& queue, Time deadline, Interruptible interruptible) {
  WaitQueues::Waiter& self = waiter(current());
  if (std::exchange(self.is_awaiting, true))
    cut_run(calling_site(), GapKind::not_followed,
            {"a wait by a signal handler that has interrupted a wait"});
  // A thread that times out takes itself off the queue, which conflicts with a notification.
  const bool may_expire = deadline != for_ever;
  const Effect effect = {
      .kind = EventKind::resume,
      .accesses = {Use{{Space::wait_queue, {queue.address, 1}}, may_expire ? Mode::write : Mode::await}},
      .is_attempt = may_expire,
      .enabled_when = {poll_wake, &self, deadline},
      .acquires = {self.clock},
      .is_progress = true};
  const WaitEnd end = perform_wait(calling_site(), effect, interruptible, [&](Operation& operation) {
    if (self.queue != nullptr) operation.fail();
    self.queue = nullptr;
    self.is_cancellable = false;
  });
  self.is_awaiting = false;
  if (end != WaitEnd::interrupted) return end;
  // It has yet to leave the queue, and may be woken first.
  return await_wake(queue, no_wait) ? WaitEnd::succeeded : WaitEnd::interrupted;
}

unsigned waiters_in(const SyncObject& queue) {
  return std::ranges::count_if(live_threads(),
                               [&](const Thread* thread) { return waiter(*thread).queue == &queue; });
}

void wake(const Thread& thread) {
  WaitQueues::Waiter& state = waiter(thread);
  state.queue = nullptr;
  state.woken_by = scheduled(current()).last_step;
  release_into(state.clock);
}

void wake_all(const SyncObject& queue) {
  for (const Thread* thread : live_threads())
    if (waiter(*thread).queue == &queue) wake(*thread);
}

unsigned notify(const SyncObject& queue, unsigned count, Space space) {
  if (count >= max_threads) return notify_all(queue, space);
  unsigned woken = 0;
  while (woken < count && notify_one(queue, space)) woken++;
  return woken;
}

}  // namespace heddle::rt::inline sync
