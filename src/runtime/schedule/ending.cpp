#include "runtime/schedule/ending.hpp"

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/test_run.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/following.hpp"
#include "runtime/schedule/interruptions.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/spinning.hpp"
#include "trace/process_step.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// Threads that outlive `main` may never end by themselves.
constexpr std::uint32_t steps_after_exit = 5000;

bool has_stopped(const Thread& thread, Stop why) {
  return thread.status == Status::stopped && scheduled(thread).stop == why;
}

bool spins(const Thread& thread) {
  return thread.status == Status::stopped ? has_stopped(thread, Stop::spin) : scheduled(thread).is_spinning;
}

bool can_go_on(const Thread& thread) { return readiness(thread) != Readiness::blocked; }

template <class Predicate>
const Thread* find_live(Predicate predicate) {
  for (const Thread* thread : live_threads())
    if (predicate(*thread)) return thread;
  return nullptr;
}

bool any_stopped(Stop why) {
  return find_live([why](const Thread& thread) { return has_stopped(thread, why); }) != nullptr;
}

const char* what_blocks(const Thread& thread) {
  const ProcessAction action = ProcessStep::of(wanted_step(thread)).action;
  if (action == ProcessAction::await_signal) return "for a signal";
  if (action == ProcessAction::await_child) return "for a child process";
  switch (wanted_step(thread).intent) {
    case EventKind::lock:
    case EventKind::lock_shared: return "for a lock";
    case EventKind::take: return "for a semaphore";
    case EventKind::join: return "for a thread to end";
    default: return "to be woken";
  }
}

[[noreturn]] void fail_for(const Thread& thread, Failure& failure) {
  const Scheduled& state = scheduled(thread);
  failure.thread = thread.id;
  failure.site = state.next.site;
  failure.stack = add_stack(state.site, state.frame);
  end_run(Outcome::failed);
}

/// It only waits for others, or at a library's own semaphore, as OpenMP's threads do at the end of a region.
bool is_bystander(const Thread& thread) {
  const Event& step = wanted_step(thread);
  return trace::is_bystander(step) ||
         (step.intent == EventKind::take && !in_user_code(scheduled(thread).site));
}

[[noreturn]] void report_stuck() {
  for (const Thread* thread : live_threads())
    if (spins(*thread)) point_at_idle_loop(*thread);
  if (const Thread* spinner = find_live(spins))
    fail_for(*spinner, report(FindingKind::hang, nullptr,
                              "this loop never ends: its state repeats, and nothing can change it"));
  const Thread* culprit = find_live([](const Thread& thread) { return !is_bystander(thread); });
  if (culprit == nullptr) culprit = live_threads().front();
  fail_for(*culprit, report(FindingKind::deadlock, nullptr, "no thread can go on; this one waits %s",
                            what_blocks(*culprit)));
}

PendingThread::State state_of(const Thread& thread, bool was_running) {
  if (spins(thread)) return PendingThread::State::spinning;
  if (thread.status == Status::stopped || was_running) return PendingThread::State::stopped;
  return can_go_on(thread) ? PendingThread::State::enabled : PendingThread::State::blocked;
}

/// Catch2 gives its verdict in no other way. Nor does GoogleMock report a leaked mock, whose expectations
/// were never checked.
[[noreturn]] void fail_after_test(int status) {
  const SiteId check = part<TestRun>().blamed_check;
  if (check != SiteId::none)
    fail(FindingKind::test_failure, site_switch(check), "the test failed: its program exits with status %d",
         status);
  fail(FindingKind::test_failure, calling_site(),
       "the test program exits with status %d after its test, as it does for a leaked mock", status);
}

}  // namespace

ThreadId blocker_of(const Thread& thread) {
  const Event& next = wanted_step(thread);
  if (next.intent == EventKind::join) return next.other;
  if (next.intent != EventKind::lock && next.intent != EventKind::lock_shared) return ThreadId::none;
  return *wanted_condition(thread).holder;
}

void conclude_run() {
  // Instrumented frames are larger than plain ones, so this proves no overflow.
  if (std::ranges::any_of(threads_of_run(), has_passed_usual_stack))
    add_assumption(AssumptionKind::stack_suffices);
  if (find_live(can_go_on) != nullptr) end_run(Outcome::asleep);
  const auto would_go_on = [](const Thread& thread) {
    return (spins(thread) && would_see_change(thread)) || misses_signal(thread);
  };
  if (any_stopped(Stop::retry) || find_live(would_go_on) != nullptr) end_run(Outcome::redundant);
  if (any_stopped(Stop::failure)) end_run(Outcome::failed);
  if (any_stopped(Stop::assumption)) end_run(Outcome::discarded);
  if (any_stopped(Stop::exit)) end_run(Outcome::exited);
  report_stuck();
}

void conclude_inside_section() {
  const Scheduled& self = scheduled(current());
  if (self.stop != Stop::spin && find_live(can_go_on) != nullptr)
    add_gap(self.site, GapKind::stop_inside_section);
  switch (self.stop) {
    case Stop::failure: end_run(Outcome::failed);
    case Stop::exit: end_run(Outcome::exited);
    case Stop::spin: report_stuck();
    default: end_run(Outcome::discarded);
  }
}

void exit_at_once(int status) {
  const ProcessHooks* processes = part<Scheduler>().processes;
  if (processes != nullptr && processes->exit != nullptr) processes->exit(status);
  // Of two threads that exit, either may be the one whose status counts.
  if (status != 0) recorded().summary.exit_status = status;
  const int visible_status = static_cast<std::uint8_t>(status);
  if (visible_status != 0 && looks_for(FindingKind::exit_status))
    fail(FindingKind::exit_status, calling_site(), "the program exits with status %d", visible_status);
  if (visible_status != 0 && recorded().summary.test == TestProgress::passed) fail_after_test(visible_status);
  limit_steps_after_exit(steps_after_exit);
  stop_thread(Stop::exit);
}

void list_pending_threads() {
  const bool needs_stacks = explaining() || recorded().summary.outcome == Outcome::failed;
  for (const Thread* thread : live_threads()) {
    const Scheduled& state = scheduled(*thread);
    const bool was_running = thread->status == Status::active && !state.is_waiting;
    PendingThread pending = {.state = state_of(*thread, was_running)};
    pending.next = was_running ? Event{.site = user_site(calling_site())} : state.next;
    // A twin that is stuck behind its elder is stuck as the elder is.
    if (pending.state == PendingThread::State::blocked) pending.next.intent = wanted_step(*thread).intent;
    pending.next.thread = thread->id;
    pending.next.ordinal = thread->event_count;
    if (pending.state == PendingThread::State::blocked) pending.blocker = blocker_of(*thread);
    if (needs_stacks && !was_running) pending.stack = add_stack(state.site, state.frame);
    recorded().pending.push(pending);
  }
}

}  // namespace heddle::rt::inline schedule
