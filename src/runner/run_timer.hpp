#pragma once

#include <optional>

#include "runner/runner.hpp"
#include "support/deadline.hpp"

namespace heddle::runner {

/// Decides when a long run is to be interrupted, and when to stop waiting for its answer after that.
class RunTimer {
 public:
  enum class Action : std::uint8_t { wait, interrupt, give_up };

  RunTimer(const RunnerOptions& options, Clock::duration time_to_answer)
      : options_(options), time_to_answer_(time_to_answer) {}

  /// The time counts from the first call, so that a short run never reads the clock.
  Action check() {
    const Clock::time_point now = Clock::now();
    if (!deadline_) deadline_ = now + options_.patience;
    const bool is_late = now > *deadline_;
    if (has_interrupted_) return is_late ? Action::give_up : Action::wait;
    const bool must_stop = is_late || (options_.should_stop && options_.should_stop());
    if (!must_stop) return Action::wait;
    has_interrupted_ = true;
    deadline_ = now + time_to_answer_;
    return Action::interrupt;
  }

 private:
  const RunnerOptions& options_;
  Clock::duration time_to_answer_;
  std::optional<Clock::time_point> deadline_;
  bool has_interrupted_ = false;
};

}  // namespace heddle::runner
