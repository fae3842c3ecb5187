// What a step on signals, timers or processes does. To a strategy it is a step like any other, so only those
// who describe a run need this.
#pragma once

#include "trace/event.hpp"

namespace heddle::inline trace {

enum class ProcessAction : std::uint8_t {
  none,
  // These have a signal's number.
  send,  ///< to the thread or process `Event::other`, or else to the sender's own process
  receive,
  change_action,
  expire,  ///< a timer, whose number is 0 if it starts a thread
  // These have none.
  await_signal,
  use_timer,
  fork,
  exit,
  await_child,
};

/// It is kept in `Event::expected`, which such a step has no other use for.
struct ProcessStep {
  ProcessAction action = ProcessAction::none;
  int signal = 0;

  [[nodiscard]] constexpr std::uint64_t packed() const {
    return std::uint64_t{index(action)} << action_shift | static_cast<std::uint32_t>(signal);
  }

  static constexpr ProcessStep of(const Event& step) {
    const bool can_be_one = step.intent == EventKind::call || step.intent == EventKind::take ||
                            step.intent == EventKind::resume || step.intent == EventKind::create;
    if (!can_be_one || step.expected >> action_shift > index(ProcessAction::await_child)) return {};
    return {static_cast<ProcessAction>(step.expected >> action_shift), static_cast<int>(step.expected)};
  }

  static constexpr unsigned action_shift = 56;
};

/// Whether the step only takes a blocked thread to its next look for signals. Its `intent` and `footprint`
/// are those of the step that the thread waits to take.
constexpr bool wakes_to_look(const Event& step) {
  return step.kind == EventKind::resume && step.has(Event::check);
}

/// Whether a thread that is blocked at the step only waits for others, and so is the least to blame.
constexpr bool is_bystander(const Event& step) {
  const ProcessAction action = ProcessStep::of(step).action;
  return step.intent == EventKind::join || action == ProcessAction::await_child ||
         action == ProcessAction::expire;
}

}  // namespace heddle::inline trace
