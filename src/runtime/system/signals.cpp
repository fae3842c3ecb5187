#include "runtime/system/signals.hpp"

#include <pthread.h>

#include <cerrno>
#include <csignal>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/rewind.hpp"
#include "runtime/core/run.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/system/machine.hpp"
#include "runtime/threads/lifetime.hpp"
#include "runtime/threads/scheduler.hpp"

extern "C" void __restore_rt();

namespace heddle::rt {
namespace {

using Handler = void (*)(int, siginfo_t*, void*);

/// As the kernel has it.
struct Action {
  Word handler = 0;
  Word flags = 0;
  Word restorer = 0;
  Word mask = 0;
};

constexpr Word has_restorer = 0x0400'0000;
constexpr Word ignored = 1;
constexpr int signal_count = 64;

/// The program's, as they were before the first run and as this run has changed them.
constinit Action initial_actions[signal_count + 1];
constinit WordMap<Action> changed_actions;

Action action_for(int signal) {
  const Action* changed = changed_actions.find(signal);
  return changed != nullptr ? *changed : initial_actions[signal];
}

/// Handlers may leave for another thread and never return, so they block nothing.
void install(int signal, Handler handler, Word flags) {
  const Action action = {reinterpret_cast<Word>(handler), SA_SIGINFO | SA_NODEFER | has_restorer | flags,
                         reinterpret_cast<Word>(__restore_rt)};
  kernel(SYS_rt_sigaction, signal, &action, nullptr, sizeof(Word));
}

[[noreturn]] void fail_on_signal(abi::Site site, int signal) {
  fail(FindingKind::crash, site, "the program is killed by SIG%s",
       sigabbrev_np(signal) != nullptr ? sigabbrev_np(signal) : "RT");
}

void on_fault(int signal, siginfo_t* details, void* /*context*/) {
  const Word address = address_of(details->si_addr);
  if (signal == SIGSEGV && details->si_code == SEGV_ACCERR && absorb_write_fault(address)) return;
  if (!running()) die("a fault outside a run");
  const abi::Site site = accessing_site != nullptr ? accessing_site : calling_site();
  accessing_site = nullptr;
  if (action_for(signal).handler > ignored) cut_run(site, GapKind::fault_handler);
  if (signal == SIGFPE) fail(FindingKind::division_by_zero, site, "an arithmetic fault (SIGFPE)");
  if (signal != SIGSEGV) fail_on_signal(site, signal);
  if (details->si_code == SI_KERNEL)
    fail(FindingKind::crash, site, "an access through a wild pointer (SIGSEGV)");
  if (is_near_null(address)) fail(FindingKind::null_dereference, site, "a null pointer is used (SIGSEGV)");
  if (layout::in_regions(address) && address % layout::region_size < layout::stack.address)
    fail(FindingKind::crash, site, "stack overflow");
  fail(FindingKind::crash, site, "%s (SIGSEGV)",
       details->si_code == SEGV_ACCERR ? "an access that this memory does not permit"
                                       : "an access to memory that is not mapped");
}

void on_interruption(int /*signal*/, siginfo_t* /*details*/, void* /*context*/) {
  if (!running()) return;
  spoil_process();
  cut_run(calling_site(), GapKind::run_timed_out);
}

long deliver(int signal) {
  if (signal < 0 || signal > signal_count) return -EINVAL;
  const Action action = action_for(signal);
  if (signal == 0 || action.handler == ignored) return 0;
  if ((current->signal_mask >> (signal - 1) & 1) != 0 && signal != SIGABRT)
    cut_run(calling_site(), GapKind::pending_signal);
  if (action.handler == 0) {
    if (signal == SIGABRT) abort_program();
    if (signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH || signal == SIGCONT) return 0;
    fail_on_signal(calling_site(), signal);
  }
  if ((action.flags & SA_RESETHAND) != 0) changed_actions[signal] = {};
  siginfo_t details = {};
  details.si_signo = signal;
  reinterpret_cast<Handler>(action.handler)(signal, &details, nullptr);
  return 0;
}

long deliver_to_other() { cut_run(calling_site(), GapKind::signal_between_threads); }

/// A timer with no handler is a watchdog, and may as well never fire.
long set_timer() {
  for (const int signal : {SIGALRM, SIGVTALRM, SIGPROF})
    if (action_for(signal).handler > ignored) cut_run(calling_site(), GapKind::timer_signal);
  add_assumption(AssumptionKind::no_timer_fires);
  return 0;
}

long set_action(const SystemCall& call) {
  const auto signal = static_cast<int>(call[0]);
  if (signal < 1 || signal > signal_count) return -EINVAL;
  const Action old = action_for(signal);
  if (call[1] != 0) changed_actions[signal] = *pointer_to<Action>(call[1]);
  if (call[2] != 0) *pointer_to<Action>(call[2]) = old;
  return 0;
}

long set_mask(const SystemCall& call) {
  const Word old = current->signal_mask;
  if (call[1] != 0) {
    const Word given = *pointer_to<Word>(call[1]);
    current->signal_mask = call[0] == SIG_BLOCK ? old | given : call[0] == SIG_UNBLOCK ? old & ~given : given;
  }
  if (call[2] != 0) *pointer_to<Word>(call[2]) = old;
  return 0;
}

}  // namespace

void install_signal_handlers() {
  for (int signal = 1; signal <= signal_count; signal++)
    kernel(SYS_rt_sigaction, signal, nullptr, &initial_actions[signal], sizeof(Word));
  use_signal_stack(0);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) install(signal, on_fault, SA_ONSTACK);
  install(wire::interrupt_signal, on_interruption, SA_ONSTACK);
  // This one runs on the thread's own stack, since a futex wait lets other threads run.
  install(
      SIGSYS, [](int, siginfo_t*, void* context) { on_trapped_call(*static_cast<ucontext_t*>(context)); }, 0);
}

void use_signal_stack(unsigned region) {
  const Range range = layout::within(region, layout::signal_stack);
  const stack_t stack = {reserve(range.size, range.address), 0, range.size};
  kernel(SYS_sigaltstack, &stack, nullptr);
}

void reset_signals() {
  changed_actions.clear();
  accessing_site = nullptr;
  rearm_trap();
}

std::optional<long> signal_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_rt_sigaction: return set_action(call);
    case SYS_rt_sigprocmask: return set_mask(call);
    case SYS_sigaltstack:
      if (call[1] != 0) *pointer_to<stack_t>(call[1]) = {nullptr, SS_DISABLE, 0};
      return 0;
    case SYS_kill:
      if (static_cast<int>(call[0]) != process_id) return std::nullopt;
      return alone() ? deliver(static_cast<int>(call[1])) : deliver_to_other();
    // libc signals the calling thread this way when it aborts.
    case SYS_tgkill: return deliver(static_cast<int>(call[2]));
    case SYS_alarm:
    case SYS_setitimer: return set_timer();
    case SYS_pause:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait: cut_run(calling_site(), GapKind::wait_for_signal);
    default: return std::nullopt;
  }
}

}  // namespace heddle::rt

using namespace heddle::rt;

HEDDLE_EXPORT int pthread_kill(pthread_t handle, int signal) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_kill, handle, signal);
  return static_cast<int>(
      -(&thread_behind(handle) == current || signal == 0 ? deliver(signal) : deliver_to_other()));
}
