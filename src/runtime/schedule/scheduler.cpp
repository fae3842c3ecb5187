#include "runtime/schedule/scheduler.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/memory/explanations.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/schedule/cells.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/ending.hpp"
#include "runtime/schedule/following.hpp"
#include "runtime/schedule/pauses.hpp"
#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/sections.hpp"
#include "runtime/schedule/thinning.hpp"
#include "runtime/schedule/twin_joins.hpp"
#include "runtime/schedule/waking.hpp"
#include "trace/watch_set.hpp"

namespace heddle::rt::inline schedule {
namespace {

Scheduler& scheduler() { return part<Scheduler>(); }

bool fits(const Move& move, const Thread* thread) {
  if (thread == nullptr || readiness(*thread) == Readiness::blocked) return false;
  const Event& next = scheduled(*thread).next;
  return move.choice < next.alternatives && (move.site == SiteId::none || move.site == next.site);
}

/// A schedule from a run with other sleeps keeps its shape if its moves wait for their threads to wake.
bool waits_for_sleeper(const Thread* thread) {
  return settings().lenient && orders_sleeps() && thread != nullptr && awaits_deadline(*thread) &&
         readiness(*thread) == Readiness::blocked;
}

/// Such a schedule also lacks the step with which a sleep ends.
bool must_wake_first(const Move& move, const Thread* thread) {
  if (!settings().lenient || !orders_sleeps() || thread == nullptr || move.site == SiteId::none) return false;
  const Event& next = scheduled(*thread).next;
  const bool ends_sleep = next.intent == EventKind::resume && next.footprint.size == 0;
  return ends_sleep && move.site != next.site && readiness(*thread) == Readiness::ready;
}

/// Null if the policy is to choose.
Thread* follow_prefix() {
  auto& prefix = channel->test.prefix;
  while (scheduler().next_move < prefix.size) {
    const Move move = prefix[scheduler().next_move];
    Thread* thread = thread_named(move.thread);
    if (waits_for_sleeper(thread)) return nullptr;
    if (must_wake_first(move, thread)) {
      scheduler().choice = 0;
      scheduler().missed = 0;
      return thread;
    }
    scheduler().next_move++;
    if (fits(move, thread)) {
      const bool allows_missed = move.missed == 0 || can_miss(scheduled(*thread).next, move.missed);
      if (!allows_missed && !settings().lenient) end_run(Outcome::diverged);
      recorded().summary.moves_followed++;
      scheduler().choice = move.choice;
      scheduler().missed = allows_missed ? move.missed : 0;
      return thread;
    }
    if (!settings().lenient) end_run(Outcome::diverged);
  }
  return nullptr;
}

void put_to_sleep() {
  if (channel->test.policy.kind != PolicyKind::keep_running) return;
  for (const ThreadId id : channel->test.policy.asleep) {
    const Thread* thread = thread_named(id);
    if (thread == nullptr || scheduled(*thread).is_asleep) continue;
    scheduled(*thread).is_asleep = true;
    scheduler().sleepers++;
  }
}

/// An attempt that fails here may succeed in another order, so for sleep sets it counts as a write.
Event at_its_strongest(Event step) {
  if (step.has(Event::attempt) && step.access == Access::read) step.access = Access::write;
  return step;
}

void wake_sleepers(const Event& step) {
  for (const Thread* thread : live_threads()) {
    Scheduled& state = scheduled(*thread);
    if (!state.is_asleep) continue;
    readiness(*thread);
    if (!conflict(at_its_strongest(step), at_its_strongest(state.next))) continue;
    state.is_asleep = false;
    scheduler().sleepers--;
  }
}

Thread* ask_policy() {
  if (!scheduler().is_past_prefix)
    put_to_sleep();
  else if (scheduler().sleepers > 0)
    wake_sleepers(recorded().events[index(scheduler().last_step)]);
  scheduler().is_past_prefix = true;
  const Decision decision = choose_next();
  scheduler().choice = decision.choice;
  scheduler().missed = decision.missed;
  return decision.thread;
}

/// Returns when the running thread has been chosen, which may be at once.
void pass_control() {
  if (scheduler().next_move >= pause_plan.moves) pause_run(Pause::move);
  if (scheduler().processes != nullptr) scheduler().processes->before_choice();
  if (orders_sleeps()) let_time_pass();
  Thread* next = has_steps_to_skip() ? choose_for_skipped_step() : nullptr;
  if (next == nullptr) next = follow_prefix();
  if (next == nullptr) next = ask_policy();
  if (next == nullptr) conclude_run();
  const Thread& self = current();
  scheduler().preempts = next != &self && !scheduled(self).has_yielded && readiness(self) == Readiness::ready;
  if (next == &self) return;
  revoke_tags();
  switch_to(*next);
}

/// Links the step to the last write of its footprint, and carries time along that link.
void link_to_last_write(Event& step) {
  Scheduler::LastWrite& last = scheduler().last_writes[step.footprint.address];
  if (step.source == EventId::none) step.source = last.step;
  current_clock().advance_to(last.time);
  if (step.access != Access::read) last = {is_recorded(step) ? id_of(step) : EventId::none, current_time()};
}

/// The running thread's pending step begins.
void end_wait(Scheduled& self) {
  self.condition.poll = nullptr;
  self.is_waiting = false;
  self.has_yielded = false;
  self.step_count++;
  if (self.woke_at != SiteId::none) measure_hold_up();
  if (orders_sleeps()) current_clock().advance_to(part<Expiries>().now);
}

/// In a long run. The policy has just brought the step up to date.
Event& skip_chosen_step(Scheduled& self) {
  count_skipped_step(self.site);
  Event& step = scheduler().unrecorded;
  step = self.next;
  end_wait(self);
  if (step.access != Access::none) link_to_last_write(step);
  return step;
}

bool can_pass_unnoticed(const Event& step) {
  const bool is_always_step =
      step.kind == EventKind::create || step.kind == EventKind::choose || step.has(Event::on_cell);
  const bool is_unobserved = in_section() || (alone() && !is_always_step);
  return is_unobserved && readiness(current()) != Readiness::blocked;
}

/// No other thread can come first, so the step needs no move. One that the prefix has for it is used up.
Event& take_step_in_section(abi::Site site) {
  auto& prefix = channel->test.prefix;
  Event& next = scheduled(current()).next;
  scheduler().choice = 0;
  scheduler().missed = 0;
  scheduler().preempts = false;
  if (scheduler().next_move < prefix.size && prefix[scheduler().next_move].thread == current().id) {
    const Move move = prefix[scheduler().next_move];
    scheduler().next_move++;
    if (move.choice < next.alternatives) scheduler().choice = move.choice;
    recorded().summary.moves_followed++;
  }
  next.site = user_site(site);
  Event& step = record_chosen_step();
  step.flags |= Event::in_section;
  return step;
}

Event& take_unrecorded_step(abi::Site site) {
  Scheduled& self = scheduled(current());
  self.condition.poll = nullptr;
  if (!is_memory_access(self.next.intent)) forbid_section_undo();
  if (self.next.alternatives > 1) add_gap(site, GapKind::choice_inside_section);
  scheduler().unrecorded = self.next;
  return scheduler().unrecorded;
}

void mark_stopped(Stop why) {
  Scheduled& self = scheduled(current());
  if (why == Stop::failure) measure_hold_up();
  current().status = Status::stopped;
  self.stop = why;
  if (why != Stop::spin) self.site = calling_site();
  self.frame = __heddle_calls.frame;
  self.next = {.site = user_site(self.site)};
}

}  // namespace

void rejoin_prefix() {
  scheduler().next_move = 0;
  scheduler().sleepers = 0;
  scheduler().is_past_prefix = false;
  for (const Thread& thread : threads_of_run()) {
    scheduler().next_move += scheduled(thread).step_count;
    scheduled(thread).is_asleep = false;
  }
  recorded().summary.moves_followed = scheduler().next_move;
}

void schedule_start(const Thread& child, abi::Site site) {
  Scheduled& state = scheduled(child);
  state.site = site;
  state.next = {.site = user_site(site), .source = scheduled(current()).last_step};
  state.is_waiting = true;
}

Event& record_chosen_step() {
  Scheduled& self = scheduled(current());
  if (part<Thinning>().skips_chosen_step) return skip_chosen_step(self);
  const Readiness state = readiness(current());
  HEDDLE_CHECK(state != Readiness::blocked);
  HEDDLE_CHECK(scheduler().choice < self.next.alternatives);
  Event& step = add_event(self.next);
  step.choice = scheduler().choice;
  step.missed = scheduler().missed;
  if (scheduler().preempts) step.flags |= Event::preempts;
  scheduler().last_step = id_of(step);
  self.last_step = id_of(step);
  end_wait(self);
  if (step.access != Access::none && !is_bounded_section(step) && !step.has(Event::on_cell))
    link_to_last_write(step);
  if (explaining()) step.object = explain_footprint(step.footprint);
  if (step.access == Access::everything || step.kind == EventKind::section) begin_section_log();
  note_step(step);
  if (is_long_run()) plan_skips();
  return step;
}

EventId record_expiry(Thread& thread, const Event& expiry) {
  auto& prefix = channel->test.prefix;
  if (scheduler().next_move < prefix.size) {
    const Move move = prefix[scheduler().next_move];
    if (move.thread == thread.id && (move.site == expiry.site || move.site == SiteId::none)) {
      scheduler().next_move++;
      recorded().summary.moves_followed++;
    } else if (!settings().lenient) {
      end_run(Outcome::diverged);
    }
  } else {
    // No sleep set outlasts a phase.
    scheduler().is_past_prefix = true;
    scheduler().sleepers = 0;
    for (const Thread* each : live_threads()) scheduled(*each).is_asleep = false;
  }
  Scheduled& state = scheduled(thread);
  state.last_step = id_of(add_event(thread, expiry));
  state.step_count++;
  return state.last_step;
}

Event& take_step(abi::Site site) {
  const ProcessHooks* processes = scheduler().processes;
  return processes == nullptr ? take_own_step(site) : processes->take_step(site);
}

Event& take_own_step(abi::Site site) {
  Scheduled& self = scheduled(current());
  HEDDLE_CHECK(!self.is_waiting);
  self.next.thread = current().id;
  if (semantics().symmetry) {
    check_step_between_joins();
    follow_elder(site);
  }
  if (in_section() && !alone()) note_step_in_section(self.next);
  if (can_pass_unnoticed(self.next))
    return semantics().fresh_reads && !alone() ? take_step_in_section(site) : take_unrecorded_step(site);

  // A section that blocks is split, and its second part is a section too.
  if (in_section()) self.next.access = Access::everything;
  self.next.site = user_site(site);
  self.site = site;
  self.frame = __heddle_calls.frame;
  self.is_waiting = true;
  pass_control();
  Event& step = record_chosen_step();
  if (semantics().symmetry) list_for_younger_twin(id_of(step));
  return step;
}

void stop_running_thread(Stop why) {
  mark_stopped(why);
  if (in_section()) {
    if (semantics().fresh_reads) scheduled(current()).next.flags = Event::in_section;
    // No other thread may see a section half done.
    if (why == Stop::spin || !undo_section()) conclude_inside_section();
  }
  leave_for_good();
}

void pause_running_thread() {
  if (scheduler().processes != nullptr && scheduler().processes->pause != nullptr) {
    scheduler().processes->pause();
    return;
  }
  mark_stopped(Stop::spin);
  pass_control();
  record_chosen_step();
}

void revive(Thread& thread) {
  Scheduled& state = scheduled(thread);
  thread.status = Status::active;
  state.next = {
      .kind = EventKind::resume, .intent = EventKind::resume, .thread = thread.id, .site = state.next.site};
  state.condition = {};
  state.is_waiting = true;
  state.has_yielded = true;
}

void leave_for_good() {
  pass_control();
  die("a thread that had stopped was resumed");
}

}  // namespace heddle::rt::inline schedule
