// The policies that draw no random numbers: `Continue` and `Solo`.
#include "runtime/base/recorder.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline schedule {
namespace {

Readiness readiness_if_awake(const Thread& thread) {
  return scheduled(thread).is_asleep ? Readiness::blocked : readiness(thread);
}

/// Whether the thread's next step would read a write that is neither its own nor a creator's from before the
/// creation.
bool is_at_interference(const Thread& thread) {
  const Event& next = scheduled(thread).next;
  if (next.intent != EventKind::read && next.intent != EventKind::update) return false;
  ThreadId ancestor = thread.id;
  for (std::uint32_t position = recorded().events.size; position > 0; position--) {
    const Event& event = recorded().events[position - 1];
    if (event.kind == EventKind::create && event.other == ancestor) ancestor = event.thread;
    const bool writes = event.kind == EventKind::write || event.kind == EventKind::update;
    if (writes && event.footprint.overlaps(next.footprint)) return event.thread != ancestor;
  }
  return false;
}

}  // namespace

Decision choose_continue() {
  Thread& self = current();
  const bool can_go_on = readiness_if_awake(self) == Readiness::ready;
  const bool gives_way = can_go_on && (scheduled(self).has_yielded || has_run_long());
  if (can_go_on && !gives_way) return {&self};

  // Giving way goes round the threads in turn, so that two cannot starve a third.
  Thread* lowest = nullptr;
  Thread* first_to_expire = nullptr;
  for (Thread* thread : live_threads()) {
    const Readiness state = readiness_if_awake(*thread);
    if (state == Readiness::by_time_out &&
        (first_to_expire == nullptr || deadline_of(*thread) < deadline_of(*first_to_expire)))
      first_to_expire = thread;
    if (state != Readiness::ready || thread == &self) continue;
    if (!gives_way || thread->id > self.id) return {thread};
    if (lowest == nullptr) lowest = thread;
  }
  const bool is_overdue =
      first_to_expire != nullptr && (deadline_of(*first_to_expire) <= current_time() || has_run_long());
  if (gives_way && is_overdue) return {first_to_expire};
  if (lowest != nullptr) return {lowest};
  return {can_go_on ? &self : first_to_expire};
}

Decision choose_solo() {
  const Solo& solo = policy().solo;
  Thread* thread = thread_named(solo.thread);
  if (thread == nullptr || readiness(*thread) == Readiness::blocked) return {};
  if (solo.stop_at_interference == 0 || !is_at_interference(*thread)) return {thread};
  std::uint32_t& interferences = part<Policies>().interferences;
  interferences++;
  return {interferences == solo.stop_at_interference ? nullptr : thread};
}

}  // namespace heddle::rt::inline schedule
