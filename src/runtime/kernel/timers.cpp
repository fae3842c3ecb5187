#include "runtime/kernel/timers.hpp"

#include <climits>

#include "runtime/kernel/processes.hpp"
#include "runtime/schedule/helpers.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

template <class Visit>
void for_each_timer(Visit visit) {
  for (Timer* timer = part<Timers>().all; timer != nullptr; timer = timer->next) visit(*timer);
}

bool is_silent(const Timer& timer) {
  const int signal = timer.signal.number;
  if (signal == 0) return timer.notification.start == nullptr;
  return !has_handler(signal) && (part<Timers>().awaited & bit_of(signal)) == 0;
}

bool is_watchdog(const Timer& timer) {
  return is_silent(timer) && timer.signal.number != 0 && !is_ignored(timer.signal.number);
}

bool can_expire(const Timer& timer) {
  const bool waits_for_taker = timer.pending != nullptr && timer.interval != 0;
  return timer.deadline.value_or(for_ever) != for_ever && !waits_for_taker && !is_silent(timer);
}

Time expiry_of(const Timer& timer) {
  return can_expire(timer) ? timer.deadline.value_or(for_ever) : for_ever;
}

/// Moves the deadline beyond `now`, and returns how many whole periods that passes over.
Time pass_periods(Timer& timer, Time now) {
  const Time deadline = timer.deadline.value_or(now);
  timer.deadline.reset();
  if (timer.interval == 0) return 0;
  const Time periods = std::max<Time>(now - deadline, 0) / timer.interval;
  timer.deadline = deadline + (periods + 1) * timer.interval;
  return periods;
}

void expire(Timer& timer) {
  wait_until(expiry_of(timer));
  Signal* signal = timer.signal.number != 0 ? queue_signal(timer.signal) : nullptr;
  if (signal != nullptr && signal->timer == nullptr) {
    signal->timer = &timer;
    signal->is_shared = true;
    timer.pending = signal;
  }
  if (timer.pending == nullptr || timer.interval == 0) pass_periods(timer, current_time());
}

Readiness poll_expiry(const Condition& condition, Event& /*pending*/) {
  return can_expire(*static_cast<const Timer*>(condition.subject)) ? Readiness::by_time_out
                                                                   : Readiness::blocked;
}

void tick(void* subject) {
  Timer& timer = *static_cast<Timer*>(subject);
  // Not that of the last setting, which is no part of this thread's past.
  const abi::Site site = scheduled(current()).site;
  for (;;) {
    const Effect effect = as_blocking(effect_on_timers({ProcessAction::expire, timer.signal.number}),
                                      {poll_expiry, &timer, expiry_of(timer)});
    perform(site, effect, [&](Operation& /*operation*/) { expire(timer); });
    if (timer.notification.start != nullptr) timer.notification.start(timer.notification, timer.signal.value);
  }
}

void update(Timer& timer) {
  if (timer.deadline && is_watchdog(timer)) add_assumption(AssumptionKind::no_timer_fires);
  if (timer.ticker != nullptr) scheduled(*timer.ticker).condition.deadline = expiry_of(timer);
  if (!can_expire(timer) || timer.starter != nullptr) return;
  if (is_child_process())
    cut_run(calling_site(), GapKind::not_followed, {"a timer that fires in a child process"});
  if (runs_on_processor_time(timer)) cut_run(calling_site(), GapKind::timer_signal);
  if (timer.signal.number != 0) require_expected(timer.signal.target, timer.signal.number);
  timer.starter = &current();
}

}  // namespace

Effect effect_on_timers(ProcessStep step) {
  Effect effect = effect_on_all_signals(step);
  effect.acquires = {clock_of_process()};
  effect.releases = {clock_of_process()};
  return effect;
}

void settle_silent_timers() {
  for_each_timer([](Timer& timer) {
    const bool is_overdue =
        timer.deadline.value_or(for_ever) <= current_time() && !runs_on_processor_time(timer);
    if (is_overdue && is_silent(timer) && !is_watchdog(timer)) pass_periods(timer, current_time());
  });
}

void update_timers() { for_each_timer(update); }

int restart_timer(Timer& timer) {
  timer.pending = nullptr;
  const Time periods = timer.interval != 0 ? pass_periods(timer, current_time()) : 0;
  timer.overruns = static_cast<int>(std::min<Time>(periods, INT_MAX));
  update(timer);
  return timer.overruns;
}

void start_tickers() {
  for_each_timer([](Timer& timer) {
    if (timer.starter == &current() && timer.ticker == nullptr) timer.ticker = &start_helper(tick, &timer);
  });
}

void await_timers(SignalSet signals) {
  SignalSet& announced = signals_of(current()).has_awaited;
  if ((signals & ~announced) == 0) return;
  announced |= signals;
  const auto has_silent_timer = [&] {
    bool has_one = false;
    for_each_timer([&](const Timer& timer) {
      has_one |= is_silent(timer) && timer.signal.number != 0 && (bit_of(timer.signal.number) & signals) != 0;
    });
    return has_one;
  };
  // Few programs have such a timer, and in the others this step need not conflict with any signal.
  bool changes_timers = false;
  perform(calling_site(), {.accesses = {bookkeeping(footprint_of_timers(), Mode::write)}},
          [&](Operation& operation) {
            operation.event().flags |= Event::check;
            changes_timers = has_silent_timer();
            if (!changes_timers) part<Timers>().awaited |= signals;
          });
  if (!changes_timers) return;
  perform(calling_site(), effect_on_timers({ProcessAction::use_timer}), [&](Operation& operation) {
    operation.event().flags |= Event::check;
    part<Timers>().awaited |= signals;
    update_timers();
  });
  start_tickers();
}

Time next_watchdog() {
  Time first = for_ever;
  for_each_timer([&](const Timer& timer) {
    if (!timer.deadline || !is_watchdog(timer)) return;
    // Such a timer has no time, but would end a loop.
    first = std::min(first, runs_on_processor_time(timer) ? century : *timer.deadline);
  });
  return first;
}

bool is_due_among(SignalSet signals, Time time) {
  bool is_due = false;
  for_each_timer([&](const Timer& timer) {
    const Signal& signal = timer.signal;
    const bool is_for_thread = signal.target == nullptr || signal.target == &current();
    is_due |= signal.number != 0 && (bit_of(signal.number) & signals) != 0 && is_for_thread &&
              expiry_of(timer) < time;
  });
  return is_due;
}

bool is_timer_due(Time time) { return is_due_among(signals_of(current()).accepted(), time); }

}  // namespace heddle::rt::inline kernel
