// The signals that are pending, and the steps that send and take them.
//
// Each thread has a name for its pending signals. A look reads it, and a signal to that thread writes it. All
// else writes the names of all threads at once: a signal to the process, an action, a timer.
//
// A thread looks only for the signals that it *expects*. Those are in the watch set, as racing memory is, so
// a program that sends none has no further steps. The first run that sends one to a thread ends there.
#pragma once

#include "runtime/kernel/signals.hpp"
#include "runtime/symbolic/expressions.hpp"
#include "trace/process_step.hpp"

namespace heddle::rt::inline kernel {

class Signalfd;
struct Timer;

struct Signal {
  int number = 0;
  /// Null for the whole process.
  const Thread* target = nullptr;

  // For its `siginfo_t`.
  int code = SI_USER;
  long process = 0;
  /// What `sigqueue` or a timer passes on, or a child's status.
  Value value;
  int timer_id = 0;
  int overruns = 0;

  /// Null for another process.
  const Thread* sender = nullptr;
  abi::Site site = nullptr;
  /// The timer that does not expire again until the signal is taken.
  Timer* timer = nullptr;
  /// It was queued by a step on all threads' signals, and has to be taken by one.
  bool is_shared = false;
  Signal* next = nullptr;
};

struct SignalQueues : RunPart<SignalQueues> {
  /// Oldest first.
  Signal* pending = nullptr;
  /// What was done before the steps on all threads' signals.
  std::optional<ClockId> clock;
  Signalfd* signalfds = nullptr;
};

bool any_signal_is_expected();
/// For a thread that is new to the run. That of a child process is known by its `proxy`.
void learn_expected_signals(const Thread& thread, const Thread* proxy = nullptr);
/// Ends the run unless the thread, or every thread if it is null, looks for the signal.
void require_expected(const Thread* target, int signal);
/// The same for the signals that wait for the process, which a new thread could take.
void expect_signals_of_process();
/// Ends the run unless the steps on signals conflict with those on descriptors.
void require_signalfds();

/// For `Interruptions::handlers_may_not_return`. The second is for a process whose threads can do no more.
bool were_handlers_abandoned();
void watch_abandoned_handlers();

Range footprint_of_signals(const Thread& thread);
Range footprint_of_all_signals();
/// The part of that which no signal or look touches.
Range footprint_of_timers();

Effect effect_on_all_signals(ProcessStep step);
/// Makes such a step one that other threads can disable.
Effect as_blocking(Effect effect, const Condition& condition);
ClockId clock_of_process();

/// The step of a look.
void read_pending_signals(abi::Site site);
/// The one of `among` that Linux would give to the thread first. Null if none is pending.
Signal* next_signal(const Thread& thread, SignalSet among);
bool has_signal(const Thread& thread);
SignalSet pending_signals(const Thread& thread);

/// Takes a step that removes the next signal of `among`, of which a look has just found one. Empty if another
/// thread has been quicker.
std::optional<Signal> take_signal(abi::Site site, SignalSet among);

// Within a step whose footprint covers the signal.

/// Returns the pending signal that stands for it, or null if it is ignored.
Signal* queue_signal(const Signal& signal);
ClockId clock_of_senders(const Signal& signal);
Signal remove_signal(Signal& signal);
void discard_pending(int signal);

/// Queues the signal in a step of the running thread, which takes it at once if it can.
void send_signal(Signal signal);
/// As `pthread_kill`. Returns 0 or the negated error number, as the system calls below do.
long send_signal(const Thread& target, int signal, int code = SI_TKILL, Value value = {});
/// As `kill` and `sigqueue`.
long send_to_process(long process, Signal signal);

/// Null if the process has no such thread.
const Thread* thread_with_id(long id);

// System calls.
long signal_process(const SystemCall& call);
long signal_thread(const SystemCall& call);
long queue_for_process(const SystemCall& call);
long queue_for_thread(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
