// The program's signals. Its handlers are only recorded, and called when a thread signals itself; the real
// signals are the runtime's (faults.hpp).
#pragma once

#include <sys/time.h>

#include <csignal>

#include "runtime/base/threads.hpp"
#include "runtime/schedule/deadline.hpp"

namespace heddle::rt::inline kernel {

/// As the kernel has it.
struct SignalAction {
  Word handler = 0;
  Word flags = 0;
  Word restorer = 0;
  Word mask = 0;
};

struct Signals : RunPart<Signals> {
  struct OfThread {
    Word mask = 0;
    /// The signals that wait until the thread unblocks them.
    Word pending = 0;
    /// Those of them that were sent to the thread, and not to the process.
    Word directed = 0;
    /// Only kept to be read back.
    stack_t stack = {nullptr, SS_DISABLE, 0};
  };

  struct Timer {
    Time set_at = 0;
    /// Zero unless the timer is armed.
    Time duration = 0;
    Time interval = 0;
  };

  /// By `ITIMER_REAL` and its like.
  Timer timers[ITIMER_PROF + 1];
  /// Where they differ from those that the program had before the first run.
  RunMap<SignalAction> changed_actions;
  PerThread<OfThread> threads;
};

/// The running thread has just created the child.
void inherit_signals(const Thread& child);

/// Before the runtime installs its own handlers.
void save_initial_actions();

/// Whether the program has a function of its own for the signal.
bool has_handler(int signal);
[[noreturn]] void fail_on_signal(abi::Site site, int signal);

/// Returns 0 or the negated error number, as the system calls below do. `code` is for `si_code`.
long send_signal(const Thread& target, int signal, int code = SI_TKILL);

long set_signal_action(const SystemCall& call);
long set_signal_mask(const SystemCall& call);
long set_signal_stack(const SystemCall& call);
long signal_process(const SystemCall& call);
long signal_thread(const SystemCall& call);
long set_alarm(const SystemCall& call);
long set_timer(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
