#include "runtime/schedule/expiry.hpp"

#include "runtime/base/recorder.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/schedule/cancellation.hpp"
#include "runtime/schedule/interruptions.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/spinning.hpp"
#include "trace/process_step.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// After the first early expiry, the next may come after so many steps.
constexpr std::uint32_t steps_between_early_expiries = 1000;
/// A time-out that is further off is there to catch a hang, and never ends early.
constexpr Time longest_early_time_out = 5 * second;

Expiries& expiries() { return part<Expiries>(); }
std::uint32_t steps_left() { return part<Recorder>().steps_left; }
bool can_go_on(const Thread* thread) { return readiness(*thread) != Readiness::blocked; }
bool is_paused(const Thread& thread) {
  return thread.status == Status::stopped && scheduled(thread).stop == Stop::spin;
}

/// Orders threads by name, since their ids differ from one worker to the next.
bool precedes(ThreadId a, ThreadId b) {
  if (a == ThreadId::main || b == ThreadId::main) return b != ThreadId::main;
  const ThreadName first = channel->threads[index(a)];
  const ThreadName other = channel->threads[index(b)];
  return first.creator == other.creator ? first.ordinal < other.ordinal
                                        : precedes(first.creator, other.creator);
}

/// Of the threads that `counts` accepts, the one whose deadline is next. Null if none awaits one.
template <class Predicate>
Thread* next_to_expire(Predicate counts) {
  Thread* first = nullptr;
  for (Thread* thread : live_threads()) {
    if (!awaits_deadline(*thread) || !counts(*thread)) continue;
    const bool is_earlier = first == nullptr || deadline_of(*thread) < deadline_of(*first) ||
                            (deadline_of(*thread) == deadline_of(*first) && precedes(thread->id, first->id));
    if (is_earlier) first = thread;
  }
  return first;
}

Thread* next_to_expire() {
  return next_to_expire([](const Thread& thread) { return !can_go_on(&thread); });
}

/// The thread sleeps in a loop whose rounds change nothing for as long as no other thread does.
bool polls_in_vain(const Thread& thread) {
  return scheduled(thread).is_spinning && !would_see_change(thread);
}

/// Returns false if no deadline is left but those of such loops.
bool skip_idle_rounds() {
  const Thread* next = next_to_expire([](const Thread& thread) { return !polls_in_vain(thread); });
  if (next == nullptr) return false;
  const Time end = deadline_of(*next);
  for (const Thread* thread : live_threads()) {
    if (!awaits_deadline(*thread) || deadline_of(*thread) >= end) continue;
    const Time period = part<Spinners>().threads[*thread].period;
    deadline_of(*thread) += (end - deadline_of(*thread)) / period * period;
  }
  return true;
}

/// Without heddle, the process would have ended by now, or the thread would have gone on.
bool holds_time_back(const Thread* thread) {
  if (misses_signal(*thread)) return true;
  return thread->status == Status::stopped && (!is_paused(*thread) || would_see_change(*thread));
}

void expire(Thread& thread) {
  Scheduled& state = scheduled(thread);
  Clock& clock = clocks_of(thread).own;
  expiries().now = std::max(expiries().now, deadline_of(thread));
  expiries().last = record_expiry(thread, {.kind = EventKind::expire,
                                           .intent = state.next.intent,
                                           .site = state.next.site,
                                           .footprint = state.next.footprint,
                                           .before = static_cast<Word>(clock.time()),
                                           .after = static_cast<Word>(expiries().now)});
  clock.advance_to(expiries().now);
  state.is_spinning = false;
  // Whichever thread comes next, it preempts none.
  state.has_yielded = true;
}

void begin_phase(Thread& first) {
  const Time deadline = deadline_of(first);
  for (Thread* next = &first; next != nullptr && deadline_of(*next) == deadline; next = next_to_expire())
    expire(*next);
  for (Thread* thread : live_threads())
    if (is_paused(*thread)) revive(*thread);
  const bool is_early = expiries().first_early != EventId::none;
  expiries().patience =
      is_early ? steps_left() - std::min(steps_left(), steps_between_early_expiries) : steps_left() / 2;
}

bool may_end_early(const Thread& thread) {
  const bool only_sleeps = scheduled(thread).next.footprint.size == 0;
  return only_sleeps || deadline_of(thread) - expiries().now <= longest_early_time_out;
}

void overtake_busy_threads() {
  Expiries& state = expiries();
  state.patience = steps_left() - std::min(steps_left(), steps_between_early_expiries);
  if (std::ranges::any_of(live_threads(), holds_time_back) || !skip_idle_rounds()) return;
  Thread* next = next_to_expire();
  if (next == nullptr || !may_end_early(*next)) return;

  add_gap(scheduled(*next).site, GapKind::busy_during_sleep);
  if (state.first_early == EventId::none) state.first_early = static_cast<EventId>(recorded().events.size);
  for (const Thread* thread : live_threads())
    if (can_go_on(thread) && std::ranges::count(state.overtaken, thread) == 0) state.overtaken.push(thread);
  begin_phase(*next);
}

bool may_be_due_to_early_expiry(const Failure& failure) {
  if (!is_fatal(failure.kind) || failure.kind == FindingKind::step_limit) return false;
  const auto had_not_ended = [&](const Thread* thread) {
    return thread->status != Status::ended || index(scheduled(*thread).last_step) >= failure.position;
  };
  return failure.position > index(expiries().first_early) &&
         std::ranges::any_of(expiries().overtaken, had_not_ended);
}

}  // namespace

Expiries::Expiries() : patience(steps_left() / 2) {}

bool awaits_deadline(const Thread& thread) {
  const Condition& condition = scheduled(thread).condition;
  const bool is_timed = condition.poll != nullptr && condition.deadline != for_ever;
  return orders_sleeps() && is_timed && condition.deadline > clocks_of(thread).own.time() &&
         thread.status == Status::active && !alone();
}

Readiness readiness_before_deadline(const Thread& thread, Readiness polled) {
  Event& step = scheduled(thread).next;
  if (wakes_to_look(step)) return polled;
  step.flags &= ~(Event::attempt | Event::failed);
  step.kind = step.intent;
  if (step.kind == EventKind::lock || step.kind == EventKind::take) step.access = Access::write;
  if (polled == Readiness::ready) return polled;
  const bool is_cancelled = scheduled(thread).is_cancellation_point && is_interrupted_by_cancel(step);
  return is_cancelled ? Readiness::ready : Readiness::blocked;
}

void let_time_pass() {
  const bool is_busy = can_go_on(&current()) || std::ranges::any_of(live_threads(), can_go_on);
  if (is_busy) {
    if (steps_left() < expiries().patience) overtake_busy_threads();
    return;
  }
  while (next_to_expire() != nullptr && std::ranges::none_of(live_threads(), can_go_on)) {
    order_polled_cells();
    if (std::ranges::any_of(live_threads(), holds_time_back) || !skip_idle_rounds()) return;
    begin_phase(*next_to_expire());
  }
}

Outcome discount_early_expiries(Outcome outcome) {
  if (expiries().first_early == EventId::none) return outcome;
  auto& failures = recorded().failures;
  const std::uint32_t count = failures.size;
  failures.size =
      std::remove_if(failures.begin(), failures.end(), may_be_due_to_early_expiry) - failures.begin();
  return failures.size < count && outcome == Outcome::failed ? Outcome::cut : outcome;
}

}  // namespace heddle::rt::inline schedule
