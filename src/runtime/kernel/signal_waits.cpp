#include "runtime/kernel/signal_waits.hpp"

#include <cerrno>

#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/signal_handlers.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/kernel/timers.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

Signals::OfThread& own() { return signals_of(current()); }

/// The step is never taken for a signal, which interrupts the wait for it.
Readiness poll_nothing(const Condition& condition, Event& pending) {
  if (condition.deadline != for_ever) return Readiness::by_time_out;
  return is_interrupted_by_cancel(pending) ? Readiness::ready : Readiness::blocked;
}

WaitEnd wait_for_signal(Time deadline) {
  const Effect effect = {.kind = EventKind::resume,
                         .enabled_when = {poll_nothing, nullptr, deadline},
                         .is_cancellation_point = true,
                         .expected = ProcessStep{ProcessAction::await_signal}.packed()};
  add_assumption(AssumptionKind::no_outside_signal);
  return perform_wait(calling_site(), effect, Interruptible::yes, [&](Operation& operation) {
    if (deadline == for_ever) act_on_cancel();
    operation.fail();
  });
}

/// Returns the signal, or else the error number in `error`.
std::optional<Signal> take_awaited(SignalSet set, Time deadline, int& error) {
  for (;;) {
    own().awaited = set;
    update_openness(current());
    const WaitEnd end = wait_for_signal(deadline);
    own().awaited = 0;
    update_openness(current());
    error = end == WaitEnd::timed_out ? EAGAIN : EINTR;
    if (end == WaitEnd::timed_out) return std::nullopt;
    if (next_signal(current(), set) == nullptr) {
      if (!restarts_after_signal(calling_site(), Restart::never)) return std::nullopt;
    } else if (const std::optional<Signal> signal = take_signal(calling_site(), set)) {
      return signal;
    }
  }
}

}  // namespace

long await_handler(Word mask_address) {
  wait_with_mask(mask_address);
  wait_for_signal(for_ever);
  return -error_for(Restart::never);
}

long await_signal(const SystemCall& call) {
  const SignalSet awaited = argument_at<SignalSet>(call[0]) & ~unstoppable_signals;
  const Time deadline = call[2] != 0 ? deadline_after(pointer_to<const timespec>(call[2])) : for_ever;
  if (deadline == malformed_deadline) return -EINVAL;
  await_timers(awaited);
  const bool is_interrupted = deadline > current_time() && has_interruption_fault(calling_site());
  int error = 0;
  std::optional<Signal> signal = take_awaited(awaited, is_interrupted ? current_time() : deadline, error);
  if (!signal) return is_interrupted ? -EINTR : -error;
  // libc hides that `raise` is made of `tgkill`.
  if (signal->code == SI_TKILL && caller().is_wrapper) signal->code = SI_USER;
  if (call[1] != 0) store_details(call[1], *signal);
  return signal->number;
}

long get_pending_signals(Word result) {
  const SignalSet blocked = own().mask;
  await_timers(blocked);
  if (own().is_recipient) read_pending_signals(calling_site());
  // The spin detector does not see the pending signals change.
  note_progress();
  if (!orders_sleeps() && is_due_among(blocked, current_time())) stop_thread(Stop::retry);
  for (const Signal* each = part<SignalQueues>().pending; each != nullptr; each = each->next) {
    const bool is_for_thread = each->target == nullptr || each->target == &current();
    if (is_for_thread && (blocked & bit_of(each->number)) != 0) acquire_from(clock_of_senders(*each));
  }
  give_result(result, pending_signals(current()) & blocked);
  return 0;
}

}  // namespace heddle::rt::inline kernel
