#include "runtime/kernel/signals.hpp"

#include <ucontext.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Word default_handler = 0;
constexpr Word ignoring_handler = 1;
constexpr int signal_count = 64;
/// As the kernel counts. These queue, where the others merge.
constexpr int first_real_time_signal = 32;

/// By `ITIMER_REAL` and its like.
constexpr int timer_signals[] = {SIGALRM, SIGVTALRM, SIGPROF};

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
  if (signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU)
    cut_run(calling_site(), GapKind::not_followed, {"a signal that stops the process"});
  fail_on_signal(calling_site(), signal);
}

/// What a handler is told of the code that it interrupts. Of the registers, only these two mean anything.
void describe_interrupted(ucontext_t& context) {
  context.uc_stack = own().stack;
  context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(address_of(__builtin_return_address(0)));
  context.uc_mcontext.gregs[REG_RSP] = static_cast<greg_t>(address_of(&context));
  context.uc_mcontext.fpregs = &context.__fpregs_mem;
  std::memcpy(&context.uc_sigmask, &own().mask, sizeof(Word));
}

void call_handler(int signal, const SignalAction& action) {
  if ((action.flags & SA_RESETHAND) != 0) part<Signals>().changed_actions[signal] = {};
  siginfo_t details = {};
  details.si_signo = signal;
  details.si_code = (own().directed & bit_of(signal)) != 0 ? SI_TKILL : SI_USER;
  details.si_pid = process_id;
  details.si_uid = static_cast<uid_t>(system_call(SYS_getuid));
  ucontext_t context = {};
  describe_interrupted(context);
  const mcontext_t before = context.uc_mcontext;
  own().mask |= action.mask & ~unstoppable_signals;
  if ((action.flags & SA_NODEFER) == 0) own().mask |= bit_of(signal);
  reinterpret_cast<void (*)(int, siginfo_t*, void*)>(action.handler)(signal, &details, &context);
  if (!std::ranges::equal(before.gregs, context.uc_mcontext.gregs))
    cut_run(calling_site(), GapKind::not_followed, {"a signal handler that changes registers"});
  std::memcpy(&own().mask, &context.uc_sigmask, sizeof(Word));
  own().mask &= ~unstoppable_signals;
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

/// The handler of an armed timer could run at any point.
void require_no_handled_timer() {
  for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++) {
    const bool is_armed = part<Signals>().timers[which].duration != 0;
    if (is_armed && has_handler(timer_signals[which])) cut_run(calling_site(), GapKind::timer_signal);
  }
}

Time time_left(int which) {
  const Signals::Timer& timer = part<Signals>().timers[which];
  // The others count processor time, of which a run uses next to none.
  if (timer.duration == 0 || which != ITIMER_REAL) return timer.duration;
  // The thread that set the timer may be ahead of this one.
  const Time elapsed = std::max<Time>(current_time() - timer.set_at, 0);
  if (elapsed < timer.duration) return timer.duration - elapsed;
  // Its signal would have ended the program, so the timer is taken to be late.
  const bool is_blocked = (own().mask & bit_of(SIGALRM)) != 0;
  if (!is_blocked && !ignores(action_for(SIGALRM), SIGALRM)) return microsecond;
  cut_run(calling_site(), GapKind::not_followed, {"a timer that has run out"});
}

void replace_timer(int which, Time duration, Time interval) {
  part<Signals>().timers[which] = {current_time(), duration, duration != 0 ? interval : 0};
  require_no_handled_timer();
  // A timer with no handler is a watchdog, and may as well never fire.
  if (duration != 0) add_assumption(AssumptionKind::no_timer_fires);
}

bool is_valid(const timeval& time) {
  return time.tv_sec >= 0 && time.tv_usec >= 0 && time.tv_usec < second / microsecond;
}

Time duration_of(const timeval& time) {
  const Time seconds = std::min<Time>(time.tv_sec, UINT32_MAX);
  return seconds * second + time.tv_usec * microsecond;
}

void change_action(int signal, const SignalAction& action) {
  part<Signals>().changed_actions[signal] = action;
  if (has_handler(signal)) add_assumption(AssumptionKind::no_outside_signal);
  require_no_handled_timer();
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

long send_signal(const Thread& target, int signal, int code) {
  if (signal == 0) return 0;
  if (&target != &current()) cut_run(calling_site(), GapKind::signal_between_threads);
  if (signal < 0 || signal > signal_count) return -EINVAL;
  const bool would_queue = signal >= first_real_time_signal && (own().pending & bit_of(signal)) != 0;
  if (would_queue) cut_run(calling_site(), GapKind::pending_signal);
  // A signal that merges with an earlier one keeps that one's details.
  if ((own().pending & bit_of(signal)) == 0) {
    own().directed &= ~bit_of(signal);
    if (code == SI_TKILL) own().directed |= bit_of(signal);
  }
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

long signal_process(const SystemCall& call) {
  if (call.integer(0) != process_id) return unknown_call(call);
  // Any thread could get the signal.
  if (!alone()) cut_run(calling_site(), GapKind::signal_between_threads);
  return send_signal(current(), call.integer(1), SI_USER);
}

long signal_thread(const SystemCall& call) {
  if (call.integer(0) != process_id) return unknown_call(call);
  if (call.integer(1) != own_thread_id()) cut_run(calling_site(), GapKind::signal_between_threads);
  return send_signal(current(), call.integer(2));
}

long set_alarm(const SystemCall& call) {
  const Time left = time_left(ITIMER_REAL);
  const Time seconds = static_cast<unsigned>(call[0]);
  replace_timer(ITIMER_REAL, seconds * second, 0);
  if (left == 0) return 0;
  // Linux rounds to the nearest second, but zero would mean that there was no alarm.
  return std::max<Time>((left + second / 2) / second, 1);
}

long set_timer(const SystemCall& call) {
  const int which = call.integer(0);
  if (which < ITIMER_REAL || which > ITIMER_PROF) return -EINVAL;
  const itimerval wanted = call[1] != 0 ? *pointer_to<itimerval>(call[1]) : itimerval{};
  if (!is_valid(wanted.it_value) || !is_valid(wanted.it_interval)) return -EINVAL;
  auto* earlier = pointer_to<itimerval>(call[2]);
  const Time left = earlier != nullptr ? time_left(which) : 0;
  const Time interval = part<Signals>().timers[which].interval;
  replace_timer(which, duration_of(wanted.it_value), duration_of(wanted.it_interval));
  if (earlier == nullptr) return 0;
  store_time(&earlier->it_value, left);
  store_time(&earlier->it_interval, interval);
  return 0;
}

}  // namespace heddle::rt::inline kernel
