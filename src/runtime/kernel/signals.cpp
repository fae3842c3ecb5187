#include "runtime/kernel/signals.hpp"

#include <bit>
#include <cerrno>
#include <csignal>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Word default_handler = 0;
constexpr Word ignoring_handler = 1;
constexpr int signal_count = 64;
/// As the kernel counts. These queue, where the others merge.
constexpr int first_real_time_signal = 32;

constexpr Word bit_of(int signal) { return Word{1} << (signal - 1); }
constexpr Word unstoppable_signals = bit_of(SIGKILL) | bit_of(SIGSTOP);

/// The program's, as they were before the first run.
constinit SignalAction initial_actions[signal_count + 1];

SignalAction action_for(int signal) {
  const SignalAction* changed = part<Signals>().changed_actions.find(signal);
  return changed != nullptr ? *changed : initial_actions[signal];
}

Signals::OfThread& own() { return part<Signals>().threads[current()]; }

bool is_harmless(int signal) {
  return signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH || signal == SIGCONT;
}

bool ignores(const SignalAction& action, int signal) {
  return action.handler == ignoring_handler || (action.handler == default_handler && is_harmless(signal));
}

void act_by_default(int signal) {
  if (signal == SIGABRT) abort_program();
  fail_on_signal(calling_site(), signal);
}

void call_handler(int signal, const SignalAction& action) {
  if ((action.flags & SA_RESETHAND) != 0) part<Signals>().changed_actions[signal] = {};
  siginfo_t details = {};
  details.si_signo = signal;
  const Word mask_before = own().mask;
  own().mask |= action.mask & ~unstoppable_signals;
  if ((action.flags & SA_NODEFER) == 0) own().mask |= bit_of(signal);
  reinterpret_cast<void (*)(int, siginfo_t*, void*)>(action.handler)(signal, &details, nullptr);
  own().mask = mask_before;
}

void deliver(int signal) {
  const SignalAction action = action_for(signal);
  if (ignores(action, signal)) return;
  if (action.handler == default_handler)
    act_by_default(signal);
  else
    call_handler(signal, action);
}

void deliver_unblocked() {
  while (const Word ready = own().pending & ~own().mask) {
    // POSIX leaves their order open.
    if (!std::has_single_bit(ready)) cut_run(calling_site(), GapKind::pending_signal);
    // Another thread may change the action first, and so discard the signal.
    change_kernel_state();
    if ((own().pending & ready) == 0) continue;
    own().pending &= ~ready;
    deliver(std::countr_zero(ready) + 1);
  }
}

void change_action(int signal, const SignalAction& action) {
  part<Signals>().changed_actions[signal] = action;
  if (!ignores(action, signal)) return;
  for (const Thread& thread : threads_of_run()) part<Signals>().threads[thread].pending &= ~bit_of(signal);
}

}  // namespace

void inherit_signals(const Thread& child) {
  // One that was sent to the whole process could go to the child.
  if (own().pending != 0) cut_run(calling_site(), GapKind::pending_signal);
  part<Signals>().threads[child].mask = own().mask;
}

void save_initial_actions() {
  for (int signal = 1; signal <= signal_count; signal++)
    system_call(SYS_rt_sigaction, signal, nullptr, &initial_actions[signal], sizeof(Word));
}

bool has_handler(int signal) { return action_for(signal).handler > ignoring_handler; }

void fail_on_signal(abi::Site site, int signal) {
  const char* name = sigabbrev_np(signal);
  fail(FindingKind::crash, site, "the program is killed by SIG%s", name != nullptr ? name : "RT");
}

long send_signal(const Thread& target, int signal) {
  if (signal == 0) return 0;
  if (&target != &current()) cut_run(calling_site(), GapKind::signal_between_threads);
  if (signal < 0 || signal > signal_count) return -EINVAL;
  const bool would_queue = signal >= first_real_time_signal && (own().pending & bit_of(signal)) != 0;
  if (would_queue) cut_run(calling_site(), GapKind::pending_signal);
  own().pending |= bit_of(signal);
  deliver_unblocked();
  return 0;
}

long set_signal_action(const SystemCall& call) {
  const int signal = call.integer(0);
  if (signal < 1 || signal > signal_count) return -EINVAL;
  if (call[1] != 0 && (bit_of(signal) & unstoppable_signals) != 0) return -EINVAL;
  const SignalAction old = action_for(signal);
  if (call[1] != 0) change_action(signal, *pointer_to<SignalAction>(call[1]));
  if (call[2] != 0) *pointer_to<SignalAction>(call[2]) = old;
  return 0;
}

long set_signal_mask(const SystemCall& call) {
  Word& mask = own().mask;
  const Word old = mask;
  if (call[1] != 0) {
    const Word given = *pointer_to<Word>(call[1]) & ~unstoppable_signals;
    switch (call.integer(0)) {
      case SIG_BLOCK: mask |= given; break;
      case SIG_UNBLOCK: mask &= ~given; break;
      case SIG_SETMASK: mask = given; break;
      default: return -EINVAL;
    }
  }
  if (call[2] != 0) *pointer_to<Word>(call[2]) = old;
  deliver_unblocked();
  return 0;
}

long set_signal_stack(const SystemCall& call) {
  const stack_t old = own().stack;
  if (call[0] != 0) own().stack = *pointer_to<stack_t>(call[0]);
  if (call[1] != 0) *pointer_to<stack_t>(call[1]) = old;
  return 0;
}

long signal_process(const SystemCall& call) {
  if (call.integer(0) != process_id) return unknown_call(call);
  // Any thread could get the signal.
  if (!alone()) cut_run(calling_site(), GapKind::signal_between_threads);
  return send_signal(current(), call.integer(1));
}

long set_timer(const SystemCall& /*call*/) {
  for (const int signal : {SIGALRM, SIGVTALRM, SIGPROF})
    if (has_handler(signal)) cut_run(calling_site(), GapKind::timer_signal);
  // A timer with no handler is a watchdog, and may as well never fire.
  add_assumption(AssumptionKind::no_timer_fires);
  return 0;
}

}  // namespace heddle::rt::inline kernel
