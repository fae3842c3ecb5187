#include "runtime/policies/policy.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

Readiness readiness_if_awake(Thread& thread) {
  return thread.asleep ? Readiness::blocked : readiness(thread);
}

Decision choose_standard() {
  const bool can_go_on = readiness_if_awake(*current) == Readiness::ready;
  const bool gives_way = can_go_on && (current->yielded || has_run_long());
  if (can_go_on && !gives_way) return {current};

  // Giving way goes round the threads in turn, so that two cannot starve a third.
  Thread* lowest = nullptr;
  Thread* first_to_expire = nullptr;
  for (Thread* thread : live_threads()) {
    const Readiness state = readiness_if_awake(*thread);
    if (state == Readiness::reluctant &&
        (first_to_expire == nullptr || thread->deadline < first_to_expire->deadline))
      first_to_expire = thread;
    if (state != Readiness::ready || thread == current) continue;
    if (!gives_way || thread->id > current->id) return {thread};
    if (lowest == nullptr) lowest = thread;
  }
  const bool overdue =
      first_to_expire != nullptr && (first_to_expire->deadline <= current->time || has_run_long());
  if (gives_way && overdue) return {first_to_expire};
  if (lowest != nullptr) return {lowest};
  return {can_go_on ? current : first_to_expire};
}

constinit std::uint32_t foreign_reads = 0;

/// Whether the thread's next step would read a write that is neither its own nor a creator's from before the
/// creation.
bool reads_foreign_write(const Thread& thread) {
  if (thread.next.intent != EventKind::read && thread.next.intent != EventKind::update) return false;
  ThreadId ancestor = thread.id;
  for (std::uint32_t i = recorded().events.size; i-- > 0;) {
    const Event& event = recorded().events[i];
    if (event.kind == EventKind::create && event.other == ancestor) ancestor = event.thread;
    if ((event.kind == EventKind::write || event.kind == EventKind::update) &&
        event.footprint.overlaps(thread.next.footprint))
      return event.thread != ancestor;
  }
  return false;
}

Decision choose_alone() {
  Thread* favourite = thread_named(channel->test.policy.solo.thread);
  if (favourite == nullptr || readiness(*favourite) == Readiness::blocked) return {};
  if (channel->test.policy.solo.stop_at_interference != 0 && reads_foreign_write(*favourite) &&
      ++foreign_reads == channel->test.policy.solo.stop_at_interference)
    return {};
  return {favourite};
}

}  // namespace

const PolicyHooks standard_policy = {.choose = choose_standard};
const PolicyHooks alone_policy = {.reset = [] { foreign_reads = 0; }, .choose = choose_alone};

}  // namespace heddle::rt
