#include "runtime/threads/ending.hpp"

#include "runtime/core/failures.hpp"
#include "runtime/core/run.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

bool spins(const Thread& thread) {
  return thread.status == Status::stopped ? thread.stop == Stop::spin : thread.spinning;
}

template <class Predicate>
Thread* find_live(Predicate predicate) {
  const auto found = std::ranges::find_if(live_threads(), [&](Thread* thread) { return predicate(*thread); });
  return found == live_threads().end() ? nullptr : *found;
}

bool any_stopped(Stop why) {
  return find_live([why](const Thread& thread) {
           return thread.status == Status::stopped && thread.stop == why;
         }) != nullptr;
}

const char* what_blocks(const Thread& thread) {
  switch (thread.next.intent) {
    case EventKind::lock:
    case EventKind::lock_shared: return "for a lock";
    case EventKind::take: return "for a semaphore";
    case EventKind::join: return "for a thread to end";
    default: return "to be woken";
  }
}

[[noreturn]] void fail_for(const Thread& thread, Failure& failure) {
  failure.thread = thread.id;
  failure.site = thread.next.site;
  failure.stack = add_stack(thread.site, thread.frame);
  end_run(Outcome::failed);
}

[[noreturn]] void report_stuck() {
  if (const Thread* spinner = find_live(spins))
    fail_for(*spinner, report(FindingKind::hang, nullptr,
                              "this loop never ends: its state repeats, and nothing can change it"));
  // A thread that only joins is a bystander.
  const Thread* culprit =
      find_live([](const Thread& thread) { return thread.next.intent != EventKind::join; });
  if (culprit == nullptr) culprit = live_threads().front();
  fail_for(*culprit, report(FindingKind::deadlock, nullptr, "no thread can go on; this one waits %s",
                            what_blocks(*culprit)));
}

PendingThread::State state_of(Thread& thread, bool was_running) {
  if (spins(thread)) return PendingThread::State::spinning;
  if (thread.status == Status::stopped || was_running) return PendingThread::State::stopped;
  return readiness(thread) == Readiness::blocked ? PendingThread::State::blocked
                                                 : PendingThread::State::enabled;
}

}  // namespace

ThreadId blocker_of(const Thread& thread) {
  if (thread.next.intent == EventKind::join) return thread.next.other;
  if (thread.next.intent != EventKind::lock && thread.next.intent != EventKind::lock_shared)
    return ThreadId::none;
  return static_cast<const SyncPoint*>(thread.subject)->owner;
}

void conclude_run() {
  if (find_live([](Thread& thread) { return readiness(thread) != Readiness::blocked; }) != nullptr)
    end_run(Outcome::asleep);
  const auto would_go_on = [](const Thread& thread) { return spins(thread) && would_see_change(thread); };
  if (any_stopped(Stop::retry) || find_live(would_go_on) != nullptr) end_run(Outcome::redundant);
  if (any_stopped(Stop::failure)) end_run(Outcome::failed);
  if (any_stopped(Stop::assumption)) end_run(Outcome::discarded);
  if (any_stopped(Stop::exit)) end_run(Outcome::exited);
  report_stuck();
}

void conclude_inside_section() {
  const auto can_go_on = [](Thread& thread) { return readiness(thread) != Readiness::blocked; };
  if (current->stop != Stop::spin && find_live(can_go_on) != nullptr)
    add_gap(current->site, GapKind::stop_inside_section);
  switch (current->stop) {
    case Stop::failure: end_run(Outcome::failed);
    case Stop::exit: end_run(Outcome::exited);
    case Stop::spin: report_stuck();
    default: end_run(Outcome::discarded);
  }
}

void list_pending_threads() {
  const bool needs_stacks = settings.recording.explain || recorded().summary.outcome == Outcome::failed;
  for (Thread* thread : live_threads()) {
    const bool was_running = thread->status == Status::active && !thread->waiting;
    PendingThread pending = {.state = state_of(*thread, was_running)};
    pending.next = was_running ? Event{.site = user_site(calling_site())} : thread->next;
    pending.next.thread = thread->id;
    pending.next.ordinal = thread->event_count;
    if (pending.state == PendingThread::State::blocked) pending.blocker = blocker_of(*thread);
    if (needs_stacks && !was_running) pending.stack = add_stack(thread->site, thread->frame);
    recorded().pending.push(pending);
  }
}

}  // namespace heddle::rt
