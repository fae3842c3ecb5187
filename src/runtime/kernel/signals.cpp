#include "runtime/kernel/signals.hpp"

#include <cerrno>

#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/signal_handlers.hpp"
#include "runtime/kernel/signal_queues.hpp"
#include "runtime/kernel/timers.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// The program's, as they were before the first run.
constinit SignalAction initial_actions[signal_count + 1];

Signals::OfThread& own() { return signals_of(current()); }

bool is_harmless(int signal) {
  return signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH || signal == SIGCONT;
}

void change_action(int signal, SignalAction action) {
  action.mask &= ~unstoppable_signals;
  settle_silent_timers();
  part<Signals>().changed_actions[signal] = action;
  if (has_handler(signal)) add_assumption(AssumptionKind::no_outside_signal);
  if (is_ignored(signal)) discard_pending(signal);
  update_timers();
}

bool blocks_all() {
  // Programs leave the signals of faults open, and glibc keeps two for itself.
  constexpr int first_of_libc = 32;
  constexpr SignalSet others = unstoppable_signals | bit_of(SIGSEGV) | bit_of(SIGBUS) | bit_of(SIGILL) |
                               bit_of(SIGTRAP) | bit_of(SIGFPE) | bit_of(SIGSYS) | bit_of(SIGABRT) |
                               bit_of(first_of_libc) | bit_of(first_of_libc + 1);
  return (own().mask | others) == all_signals;
}

void block_for_good() {
  receive_signals(calling_site());
  if (own().is_recipient) look(calling_site());
  own().mask = all_signals;
  own().awaited = 0;
  own().has_exited = true;
  update_openness(current());
}

}  // namespace

Signals::Signals() {
  part<Interruptions>().receiver = {.read_pending = read_pending_signals,
                                    .has_signal = has_signal,
                                    .deliver = deliver_signals,
                                    .refuse = block_for_good,
                                    .is_timer_due = is_timer_due,
                                    .blocks_all = blocks_all};
  part<Interruptions>().are_expected = any_signal_is_expected();
  if (!expects_signals()) return;
  part<Interruptions>().handlers_may_not_return = were_handlers_abandoned();
  learn_expected_signals(current());
}

void save_initial_actions() {
  for (int signal = 1; signal <= signal_count; signal++)
    system_call(SYS_rt_sigaction, signal, nullptr, &initial_actions[signal], sizeof(SignalSet));
}

SignalAction action_for(int signal) {
  const SignalAction* changed = part<Signals>().changed_actions.find(signal);
  return changed != nullptr ? *changed : initial_actions[signal];
}

bool has_handler(int signal) { return action_for(signal).handler > SignalAction::ignoring; }

bool is_ignored(int signal) {
  const Word handler = action_for(signal).handler;
  return handler == SignalAction::ignoring || (handler == SignalAction::by_default && is_harmless(signal));
}

void reset_action(int signal) {
  SignalAction action = action_for(signal);
  action.handler = SignalAction::by_default;
  part<Signals>().changed_actions[signal] = action;
}

void inherit_signals(const Thread& child, SignalSet mask) {
  signals_of(child).mask = mask & ~unstoppable_signals;
  if (!expects_signals()) return;
  expect_signals_of_process();
  learn_expected_signals(child);
}

void update_openness(const Thread& thread) {
  if (!expects_signals()) return;
  const Signals::OfThread& state = signals_of(thread);
  interruptions_of(thread).is_open = (state.expected & state.accepted()) != 0;
}

void change_mask(SignalSet mask) {
  Signals::OfThread& self = own();
  mask &= ~unstoppable_signals;
  if (mask == self.mask) return;
  if (self.is_recipient) look(calling_site());
  self.mask = mask;
  update_openness(current());
}

void wait_with_mask(Word mask_address) {
  if (mask_address == 0) return;
  const auto mask = argument_at<SignalSet>(mask_address);
  own().usual_mask = own().mask;
  change_mask(mask);
}

long set_signal_action(const SystemCall& call) {
  const int signal = call.integer(0);
  const auto* wanted = pointer_to<const SignalAction>(call[1]);
  if (!is_signal(signal) || call[3] != sizeof(SignalSet)) return -EINVAL;
  if (wanted != nullptr && (bit_of(signal) & unstoppable_signals) != 0) return -EINVAL;
  SignalAction old;
  Effect effect = effect_on_all_signals({ProcessAction::change_action, signal});
  if (wanted == nullptr) effect.accesses = {bookkeeping(effect.accesses[0].where.range, Mode::read)};
  // A handler sees what was done before it was installed.
  if (wanted != nullptr) effect.releases = {clock_of_process()};
  perform(calling_site(), effect, [&](Operation& /*operation*/) {
    old = action_for(signal);
    if (wanted != nullptr) change_action(signal, *wanted);
  });
  if (call[2] != 0) *pointer_to<SignalAction>(call[2]) = old;
  start_tickers();
  return 0;
}

long set_signal_mask(const SystemCall& call) {
  if (call[3] != sizeof(SignalSet)) return -EINVAL;
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  const SignalSet old = own().mask;
  if (call[1] != 0) {
    const SignalSet given = *pointer_to<SignalSet>(call[1]);
    switch (call.integer(0)) {
      case SIG_BLOCK: change_mask(old | given); break;
      case SIG_UNBLOCK: change_mask(old & ~given); break;
      case SIG_SETMASK: change_mask(given); break;
      default: return -EINVAL;
    }
  }
  if (call[2] != 0) *pointer_to<SignalSet>(call[2]) = old;
  if (own().mask != old && is_open_to_signals()) deliver_signals(calling_site());
  return 0;
}

long set_signal_stack(const SystemCall& call) {
  const stack_t old = own().stack;
  if (const auto* wanted = pointer_to<const stack_t>(call[0])) {
    // The kernel's `MINSIGSTKSZ`. libc's asks `sysconf`.
    constexpr Word smallest = 2048;
    if ((wanted->ss_flags & SS_DISABLE) == 0 && wanted->ss_size < smallest) return -ENOMEM;
    add_assumption(AssumptionKind::stack_suffices);
    own().stack = *wanted;
  }
  if (call[1] != 0) *pointer_to<stack_t>(call[1]) = old;
  return 0;
}

}  // namespace heddle::rt::inline kernel
