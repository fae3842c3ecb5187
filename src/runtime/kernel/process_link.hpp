// How a child process takes its steps under its parent's scheduler.
//
// A child is a real process, with its own copy of the program and of the runtime. In the parent, a helper
// thread stands for it: its *proxy*. The two share a `Link`, and take turns. The child runs until it comes to
// a step that another process could notice, or has to wait. The proxy then takes that step in the child's
// place, and lets the child go on. Both write to the one trace.
#pragma once

#include <atomic>

#include "runtime/kernel/signal_queues.hpp"

namespace heddle::rt::inline kernel {

/// What a child asks of its proxy as it ends its turn.
enum class ChildRequest : std::uint8_t {
  step,
  /// It spins, under `Spinning::stops`.
  pause,
  /// It sends `signal` to the process `target`, and wants the `result`.
  send_signal,
  exit,
  stop,
  end_run,
};

/// Why the child has the turn.
enum class Command : std::uint8_t {
  /// Its request has been met.
  go_on,
  // After each of these it only brings its request up to date.
  refresh,
  /// The step `event` may have changed a descriptor or shared memory.
  notice_change,
  take_signal,
};

struct Link {
  enum class Turn : std::uint32_t { parent, child };

  std::atomic<Turn> turn = Turn::parent;

  Command command = Command::go_on;
  /// The step that was taken or is to be noticed, and the last expiry.
  EventId event = EventId::none;
  EventId last_expiry = EventId::none;
  Time expired_at = 0;
  Signal forwarded;
  long result = 0;

  // These go both ways.
  Time time = 0;
  std::uint32_t steps_left = 0;
  unsigned spurious_used = 0;
  unsigned faults_used = 0;

  ChildRequest request = ChildRequest::step;
  abi::Site site = nullptr;
  Event step;
  Readiness readiness = Readiness::ready;
  Time deadline = no_wait;
  bool has_yielded = false;
  bool is_spinning = false;
  /// It cannot go on, but would have if it had come later.
  bool is_outdated = false;
  /// When a timer would end it.
  Time watchdog = for_ever;
  long target = 0;
  Signal signal;
  /// As `waitpid` reports it.
  Value status;
  Stop stop = Stop::failure;
  Outcome outcome = Outcome::cut;

  void pass_to(Turn other) {
    turn.store(other);
    futex_wake(&turn);
  }
};

}  // namespace heddle::rt::inline kernel
