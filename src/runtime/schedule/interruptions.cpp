#include "runtime/schedule/interruptions.hpp"

#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"

namespace heddle::rt::inline schedule {
namespace {

Interruptions::OfThread& own() { return interruptions_of(current()); }
const Interruptions::Receiver& receiver() { return part<Interruptions>().receiver; }

bool has_just_looked() { return own().looked_at == scheduled(current()).step_count; }

void look_and_deliver(abi::Site site) {
  Interruptions::OfThread& self = own();
  look(site);
  self.earlier_work_began = self.work_began;
  begin_epoch();
  self.work_began = current_clock()[current().rank];
  self.reentry.begin_look();
  receiver().deliver(site);
  self.reentry.end_look();
}

void follow_step_with_access(abi::Site site) {
  const EventId last = scheduled(current()).last_step;
  if (last != EventId::none && recorded().events[index(last)].access == Access::none && !in_section())
    look(site);
}

/// The thread's own condition, unless the thread has to look again first.
Readiness poll_or_wake(const Condition& condition, Event& pending) {
  const Thread& thread = *thread_named(pending.thread);
  Interruptions::OfThread& state = interruptions_of(thread);
  const SiteId site = pending.site;
  pending = state.wanted;
  pending.site = site;
  const Readiness wanted = state.poll(condition, pending);
  const bool is_woken_by_signal =
      wanted != Readiness::ready && semantics().spinning == Spinning::waits && receiver().has_signal(thread);
  state.is_woken = is_woken_by_signal || state.last_expiry != part<Expiries>().last;
  if (!state.is_woken) return wanted;

  // The search still learns which lock the thread was waiting for.
  pending = {.kind = EventKind::resume,
             .intent = state.wanted.intent,
             .flags = Event::check,
             .thread = thread.id,
             .site = site,
             .footprint = state.wanted.footprint};
  return Readiness::ready;
}

/// Takes a step that reads what the wanted step waits for.
bool has_to_wait(abi::Site site, const Event& wanted, const Condition& condition) {
  // Such a step is enabled by its source. Its model finds out whether that has come.
  if (wanted.access == Access::none) return true;
  Scheduled& self = scheduled(current());
  self.next = {.kind = EventKind::read,
               .intent = EventKind::read,
               .access = wanted.access == Access::everything ? Access::everything : Access::read,
               .flags = Event::check,
               .footprint = wanted.footprint};
  self.condition = {};
  Event& step = take_step(site);
  Event polled = wanted;
  const Readiness state = condition.poll(condition, polled);
  step.before = polled.before;
  step.after = polled.before;
  return state != Readiness::ready;
}

bool is_interrupted(abi::Site site, const Event& wanted, const Condition& condition) {
  if (!has_just_looked() || own().has_delivered) look(site);
  own().is_timer_due = !orders_sleeps() && receiver().is_timer_due(condition.deadline);
  return receiver().has_signal(current()) && has_to_wait(site, wanted, condition);
}

}  // namespace

bool has_interruption_fault(abi::Site site) {
  const bool is_immune = tries_fault(Fault::interruption) && !can_be_interrupted();
  return !is_immune && has_fault(site, Fault::interruption);
}

void DeferredSignals::begin(Start start) {
  if (start == after_look) receive_signals(calling_site());
  was_deferred_ = std::exchange(own().is_deferred, true);
}

void receive_signals(abi::Site site) {
  const Interruptions::OfThread& self = own();
  if (!self.is_open || self.is_deferred || (has_just_looked() && !self.owes_look)) return;
  if (in_section())
    add_gap(site, GapKind::not_followed, {"an atomic section in a thread that gets signals"});
  else
    look_and_deliver(site);
}

void receive_signals_in_program(abi::Site site) {
  // A cancellation may have unwound a model that deferred them.
  Interruptions::OfThread& self = own();
  self.is_deferred = false;
  if (!has_just_looked()) receive_signals(site);
  self.owes_look = part<Interruptions>().handlers_may_not_return;
  if (part<Interruptions>().is_memory_copied) follow_step_with_access(site);
}

void look(abi::Site site) {
  Interruptions::OfThread& self = own();
  const DeferredSignals deferred(DeferredSignals::at_once);
  receiver().read_pending(site);
  self.looked_at = scheduled(current()).step_count;
  self.has_delivered = false;
  self.owes_look = false;
}

void look_again(abi::Site site) {
  if (!has_just_looked()) look(site);
}

Event* take_step_unless_interrupted(abi::Site site, bool is_interruptible) {
  Interruptions::OfThread& state = own();
  Scheduled& self = scheduled(current());
  state.is_timer_due = false;
  // The first access after the step has to reach the runtime.
  if (state.is_open || part<Interruptions>().is_memory_copied) revoke_tags();
  if (!state.is_open || self.condition.poll == nullptr || (state.is_deferred && !is_interruptible))
    return &take_step(site);

  self.next.thread = current().id;
  const Event wanted = self.next;
  Condition condition = self.condition;
  for (;;) {
    if (is_interruptible && is_interrupted(site, wanted, condition)) return nullptr;
    state.wanted = wanted;
    state.poll = condition.poll;
    state.last_expiry = part<Expiries>().last;
    self.next = wanted;
    self.condition = condition;
    self.condition.poll = poll_or_wake;
    Event& step = take_step(site);
    if (!state.is_woken) return &step;
    // Idle rounds may have been skipped.
    condition.deadline = self.condition.deadline;
    if (!is_interruptible) look_and_deliver(site);
    revoke_tags();
  }
}

void check_time_out() {
  // The look races with the timer's step, and so the search comes to the run that has the right order.
  if (expects_signals() && own().is_timer_due) stop_thread(Stop::retry);
}

bool restarts_after_signal(abi::Site site, Restart restart) {
  look_again(site);
  const Handling handling = receiver().deliver(site);
  return handling == Handling::no_handler || (handling == Handling::restarts && restart == Restart::if_asked);
}

bool misses_signal(const Thread& thread) {
  if (thread.is_helper())
    return part<Scheduler>().processes != nullptr && part<Scheduler>().processes->is_outdated(thread);
  if (!expects_signals() || !interruptions_of(thread).is_open) return false;
  const bool has_given_up = thread.status == Status::stopped && scheduled(thread).stop != Stop::spin;
  return !has_given_up && readiness(thread) == Readiness::blocked && receiver().has_signal(thread);
}

}  // namespace heddle::rt::inline schedule
