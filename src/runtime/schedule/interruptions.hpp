// Where a signal can interrupt a thread.
//
// The search needs a thread's next step to depend on nothing but the thread's causal past. So a signal never
// reaches into a thread. The thread *looks* for it, with a hidden step that reads its pending signals, and a
// sender writes those. A thread that is *open*, since some run has sent it a signal that it does not block
// now, looks between any two of its steps. Reversing the races between looks and sends then puts each
// delivery at each point, and no strategy knows of signals.
//
// A blocked thread has looked just before it blocked, and a later signal is treated as a write is that comes
// after a spinning thread's last read (spinning.hpp):
//
//  - Under `Spinning::stops` the thread stays blocked. If it still is when the run ends, the run is
//    `redundant`, for the run in which the thread looked later shows the same.
//  - Under `Spinning::waits` the thread wakes, looks, and goes back to its step.
//  - No race is reversed across an expiry (expiry.hpp), so after each one the thread wakes in either mode.
//
// A wait that a signal ends with `EINTR` looks twice. A signal that the first look finds has come before the
// call. One that the second finds interrupts the call, unless that has no need to wait.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/schedule/reentry.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

/// What the first handler that ran does to an interrupted call.
enum class Handling : std::uint8_t { no_handler, restarts, interrupts };

/// Whether a call goes on after a handler that has `SA_RESTART`.
enum class Restart : std::uint8_t { never, if_asked };

/// As in Linux, the error numbers with which the model of a system call says that a signal has ended its
/// wait. The program never sees them: once the handlers have run, the call is made again or fails with
/// `EINTR`.
constexpr int error_for(Restart restart) {
  constexpr int restart_system_call = 512;
  constexpr int restart_unless_handled = 514;
  return restart == Restart::if_asked ? restart_system_call : restart_unless_handled;
}

/// Linux restarts no call that has a time-out.
constexpr Restart restart_of_wait(Time deadline) {
  return deadline == for_ever ? Restart::if_asked : Restart::never;
}

enum class Interruptible : bool { no, yes };

enum class WaitEnd : std::uint8_t { succeeded, timed_out, interrupted };

struct Interruptions : RunPart<Interruptions> {
  /// The kernel layer knows what signals are, and fills this in.
  struct Receiver {
    /// Takes a step that reads the running thread's pending signals.
    void (*read_pending)(abi::Site site);
    /// Whether the thread would find a signal if it looked.
    bool (*has_signal)(const Thread& thread);
    /// Right after a look: acts on each signal that the running thread does not block.
    Handling (*deliver)(abi::Site site);
    /// The running thread is ending, and takes no more signals.
    void (*refuse)();
    /// Right after a look: whether a timer has to signal the running thread before that time.
    bool (*is_timer_due)(Time time);
    /// Whether the running thread blocks every signal that could come from outside.
    bool (*blocks_all)();
  };

  struct OfThread {
    bool is_open = false;
    /// See `DeferredSignals`.
    bool is_deferred = false;
    /// The thread's `step_count` after its last look.
    std::uint32_t looked_at = UINT32_MAX;
    /// It has acted on all that this look found.
    bool has_delivered = false;
    /// See `handlers_may_not_return`.
    bool owes_look = false;
    /// Its tick after the look with which its private work began, and the same for the work before that.
    std::uint32_t work_began = 0;
    std::uint32_t earlier_work_began = 0;
    Reentry reentry;

    // Of the step that it waits to take.
    Event wanted;
    decltype(Condition::poll) poll = nullptr;
    EventId last_expiry = EventId::none;
    bool is_woken = false;
    bool is_timer_due = false;
  };

  /// Whether any thread can be open in this run.
  bool are_expected = false;
  /// A `fork` may copy the private work of any thread, so each piece of that has to follow a step with which
  /// the fork conflicts.
  bool is_memory_copied = false;
  /// A handler that exits or jumps is followed by none of the work that it interrupted. So threads look both
  /// before and after their private work, and the second look shows what such a handler shares with that.
  bool handlers_may_not_return = false;
  Receiver receiver = {};
  PerThread<OfThread> threads;
};

inline bool expects_signals() { return part<Interruptions>().are_expected; }

inline Interruptions::OfThread& interruptions_of(const Thread& thread) {
  return part<Interruptions>().threads[thread];
}

inline bool is_open_to_signals() { return expects_signals() && interruptions_of(current()).is_open; }

inline void note_unsafe_call(UnsafeLibrary library) {
  if (expects_signals()) [[unlikely]]
    interruptions_of(current()).reentry.note_call(library);
}

/// `Fault::interruption` stands for a handler, which cannot run in a thread that blocks all signals.
inline bool can_be_interrupted() { return !part<Interruptions>().receiver.blocks_all(); }
/// Whether the running thread's next wait has that fault.
bool has_interruption_fault(abi::Site site);

/// While it lives, no handler runs between the steps of a model. An interruptible wait still ends.
class DeferredSignals {
 public:
  enum Start : std::uint8_t { after_look, at_once };

  explicit DeferredSignals(Start start = after_look) {
    if (expects_signals()) [[unlikely]]
      begin(start);
  }
  ~DeferredSignals() {
    if (expects_signals()) [[unlikely]]
      interruptions_of(current()).is_deferred = was_deferred_;
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

 private:
  void begin(Start start);

  bool was_deferred_ = false;
};

/// If the running thread is open and has taken a step since its last look, it looks and runs its handlers.
void receive_signals(abi::Site site);
void receive_signals_in_program(abi::Site site);

/// The program's own code has called the runtime. This comes first, so that all the private work after a step
/// comes after a look.
inline void interruption_point(abi::Site site) {
  if (expects_signals()) [[unlikely]]
    receive_signals_in_program(site);
}

/// As the running thread ends.
inline void refuse_signals() {
  if (expects_signals()) part<Interruptions>().receiver.refuse();
}

/// A look must have no effect but what the thread does next, or a signal could not be moved ahead of it.
void look(abi::Site site);
/// Looks, unless the running thread's last step was a look.
void look_again(abi::Site site);

/// As `take_step`, for a thread that may be open. Null if the step `is_interruptible` and a signal has ended
/// the wait for it. No handler has run then.
Event* take_step_unless_interrupted(abi::Site site, bool is_interruptible);

/// An interruptible wait has timed out. The thread stops if a timer should have interrupted it first.
void check_time_out();

/// After an interrupted wait: runs the handlers, and returns whether the call is to be made again.
bool restarts_after_signal(abi::Site site, Restart restart);

/// Whether the thread cannot go on only because it came too early: a signal has come since its last look, or
/// the child process that it stands for is outdated.
bool misses_signal(const Thread& thread);

}  // namespace heddle::rt::inline schedule
