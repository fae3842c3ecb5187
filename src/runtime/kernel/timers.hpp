// POSIX timers, `alarm` and `setitimer`, on virtual time.
//
// A timer expires in a step of a helper thread of its own, its *ticker*. That step is enabled while the timer
// is armed, as a time-out is. So under `Sleeps::race` it can come at any point, and under `Sleeps::order`
// when its time has come. As in Linux, a periodic timer waits for its signal to be taken, and then counts the
// periods that have passed as overruns.
//
// A timer whose signal is neither handled nor awaited is *silent*, and needs no ticker. If that signal would
// end the program, the timer is a watchdog, and is assumed not to fire.
#pragma once

#include <pthread.h>

#include <ctime>

#include "runtime/kernel/signal_queues.hpp"

namespace heddle::rt::inline kernel {

/// What a timer with `SIGEV_THREAD` does.
struct Notification {
  /// Creates the thread. It is a pointer, since the life of threads is no matter of this layer.
  void (*start)(const Notification& notification, Value value) = nullptr;
  void (*function)(sigval) = nullptr;
  std::size_t stack_size = 0;
};

struct Timer {
  /// Negative for those of `setitimer`.
  int id = 0;
  clockid_t clock = CLOCK_MONOTONIC;
  /// What it sends. The number is 0 for `SIGEV_NONE` and `SIGEV_THREAD`.
  Signal signal;
  Notification notification;

  /// Empty unless it is armed. On a clock of processor time, it is the time that is left.
  std::optional<Time> deadline;
  Time interval = 0;
  /// Its signal, until that is taken.
  Signal* pending = nullptr;
  int overruns = 0;

  /// The thread that has to create the ticker, or has done so.
  const Thread* starter = nullptr;
  const Thread* ticker = nullptr;
  Timer* next = nullptr;
};

struct Timers : RunPart<Timers> {
  Timer* all = nullptr;
  int next_id = 0;
  /// The signals that the program has asked for with `sigwait` or its like.
  SignalSet awaited = 0;
};

/// No such clock moves while a program computes.
inline bool runs_on_processor_time(const Timer& timer) {
  return timer.clock < 0 || timer.clock == CLOCK_PROCESS_CPUTIME_ID || timer.clock == CLOCK_THREAD_CPUTIME_ID;
}

Effect effect_on_timers(ProcessStep step);

// Within a step on all threads' signals.

/// Before an action changes: lets the timers expire that nothing could notice.
void settle_silent_timers();
/// After any change that could enable or disable an expiry.
void update_timers();
/// The timer's signal has been taken. Returns its overruns.
int restart_timer(Timer& timer);

/// After such a step.
void start_tickers();

/// The running thread is about to wait for these signals, so their timers are silent no more.
void await_timers(SignalSet signals);

/// When a watchdog would first end the process.
Time next_watchdog();

/// Whether a timer has to send the running thread one of these signals before that time.
bool is_due_among(SignalSet signals, Time time);
/// The same for all that the thread accepts.
bool is_timer_due(Time time);

}  // namespace heddle::rt::inline kernel
