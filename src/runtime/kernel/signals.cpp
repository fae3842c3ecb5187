#include "runtime/kernel/signals.hpp"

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

/// The program's, as they were before the first run.
constinit SignalAction initial_actions[signal_count + 1];

SignalAction action_for(int signal) {
  const SignalAction* changed = part<Signals>().changed_actions.find(signal);
  return changed != nullptr ? *changed : initial_actions[signal];
}

bool is_blocked(int signal) { return (signal_mask_of(current()) >> (signal - 1) & 1) != 0; }

void act_by_default(int signal) {
  if (signal == SIGABRT) abort_program();
  const bool is_harmless = signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH || signal == SIGCONT;
  if (!is_harmless) fail_on_signal(calling_site(), signal);
}

void call_handler(int signal, const SignalAction& action) {
  if ((action.flags & SA_RESETHAND) != 0) part<Signals>().changed_actions[signal] = {};
  siginfo_t details = {};
  details.si_signo = signal;
  reinterpret_cast<void (*)(int, siginfo_t*, void*)>(action.handler)(signal, &details, nullptr);
}

}  // namespace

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
  const SignalAction action = action_for(signal);
  if (action.handler == ignoring_handler) return 0;
  if (is_blocked(signal) && signal != SIGABRT) cut_run(calling_site(), GapKind::pending_signal);
  if (action.handler == default_handler)
    act_by_default(signal);
  else
    call_handler(signal, action);
  return 0;
}

long set_signal_action(const SystemCall& call) {
  const int signal = call.integer(0);
  if (signal < 1 || signal > signal_count) return -EINVAL;
  const SignalAction old = action_for(signal);
  if (call[1] != 0) part<Signals>().changed_actions[signal] = *pointer_to<SignalAction>(call[1]);
  if (call[2] != 0) *pointer_to<SignalAction>(call[2]) = old;
  return 0;
}

long set_signal_mask(const SystemCall& call) {
  Word& mask = signal_mask_of(current());
  const Word old = mask;
  if (call[1] != 0) {
    const Word given = *pointer_to<Word>(call[1]);
    switch (call[0]) {
      case SIG_BLOCK: mask |= given; break;
      case SIG_UNBLOCK: mask &= ~given; break;
      default: mask = given;
    }
  }
  if (call[2] != 0) *pointer_to<Word>(call[2]) = old;
  return 0;
}

long set_signal_stack(const SystemCall& call) {
  if (call[1] != 0) *pointer_to<stack_t>(call[1]) = {nullptr, SS_DISABLE, 0};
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
