// The steps of a call on descriptors, and the one place where such a call waits.
#pragma once

#include <optional>

#include "runtime/base/threads.hpp"
#include "runtime/kernel/description.hpp"
#include "runtime/schedule/interruptions.hpp"

namespace heddle::rt::inline kernel {

/// A descriptor that a call names, and the events that would let the call go on.
struct Watch {
  int descriptor = -1;
  PollEvents events = 0;
  /// As the call's first step found it. Null for a file, or a descriptor that is not open.
  Description* description = nullptr;
};

struct DescriptorWaits : RunPart<DescriptorWaits> {
  /// A thread between an attempt that would block and the next.
  struct Waiter {
    const Thread* thread;
    std::span<const Watch> watches;
    bool is_cancellable;
    bool is_woken = false;
    EventId woken_by = EventId::none;
    Waiter* next = nullptr;
  };

  /// Those that have not been woken.
  Waiter* waiters = nullptr;
  /// Until it has, no step needs to look for timers.
  bool has_made_timer = false;
  /// A process that heddle does not follow shares the run's descriptors.
  bool are_shared_outside = false;
};

/// A call that may block works as it does in Linux, and as a wait on a condition variable does:
///
///     DescriptorCall call({DescriptorAction::read}, watches);     // a step, which is always enabled
///     while ((result = try_without_blocking()) == -EAGAIN) {
///       if (const int error = call.wait(deadline)) ...            // a `resume`, and another such step
///     }
///     return call.finish(result);
///
/// The step that changes a description enables the `resume`, and no step disables one. So the strategies need
/// to know nothing of descriptors: they reverse the attempts, which conflict, and follow `Event::source`.
///
/// That alone would double the executions for each call, which can either block or come late enough not to.
/// But an attempt that fails leaves no trace. So under `Spinning::stops` a thread that has been woken stops,
/// as after a lost compare-exchange, and the search finds the run in which the call came later. The thread
/// goes on only if it could tell the difference: a blocked call keeps its description when another thread
/// closes the descriptor.
///
/// A timer expires when a step looks at it and that thread's time has come. A wait ends at the first expiry
/// at the latest. A call that need not wait has a choice of how many timers expire first.
class DescriptorCall {
 public:
  struct Request {
    DescriptorAction action;
    /// The call has a flag or a time-out of zero that keeps it from blocking.
    bool never_waits = false;
    /// The call's slot, if that is not the slot of the objects that it names.
    std::optional<Slot> slot;
    /// The call reads or writes a buffer in watched memory.
    bool conflicts_with_all = false;
  };

  /// Takes the first step. `watches` must outlast the call.
  DescriptorCall(Request request, std::span<Watch> watches);

  /// Returns 0 once the call is to be tried again, or else the error number with which it ends: `EAGAIN` if
  /// the deadline has come, or an `error_for` a signal.
  int wait(Time deadline);
  /// The last attempt has done a part of the call's work.
  void note_partial_work() { has_worked_ = true; }

  /// These return `result`. The second is for a call that has changed nothing, so that a loop which only
  /// makes such calls is a spin loop.
  long finish(long result);
  long finish_unchanged(long result);

 private:
  static Readiness offer_expiries(const Condition& condition, Event& pending);

  void take_step();
  void look(unsigned expiries);
  WaitEnd await_wake_up(Time deadline);
  void hold_descriptions();
  void end();
  void release_clocks() const;

  [[nodiscard]] const Description* description_of(const Watch& watch) const;
  [[nodiscard]] Time next_expiry(Time after) const;
  [[nodiscard]] bool would_block(Time now) const;
  [[nodiscard]] Time time_after(unsigned expiries, Time now) const;
  [[nodiscard]] unsigned count_choices(Time now) const;
  [[nodiscard]] unsigned count_disturbances() const;
  [[nodiscard]] DescriptorStep label() const;

  Request request_;
  std::span<Watch> watches_;
  Range footprint_;
  Time time_before_step_ = 0;
  /// The call has blocked, and so holds its descriptions.
  bool has_waited_ = false;
  bool has_worked_ = false;
  /// A signal has come, so the attempt that follows is the last.
  bool has_been_interrupted_ = false;
};

/// The only step of a call that makes or closes descriptors.
void change_descriptors(DescriptorAction action, int descriptor = -1);

/// For `Description::notify`.
void wake_waiters(const Description& description, PollEvents events);
/// The real kernel's objects may have changed in some way that the run has not seen.
void notice_outside_changes();
/// The run starts a process that heddle does not follow. From now on it is a gap to wait for a descriptor.
void share_descriptors_outside();

}  // namespace heddle::rt::inline kernel
