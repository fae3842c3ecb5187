#pragma once

#include <chrono>
#include <cstdint>

namespace heddle::search {

/// Finds out whether checkpoints pay, for this program on this machine.
///
/// A forked process spends its first moments on page faults, which look like work that is worth the next
/// checkpoint. So one slow run could make all later runs fork. Now and then a *trial* runs with no
/// checkpoints, which ends such a chain. If the trial beats the resumed runs, the threshold rises.
class CheckpointTuner {
 public:
  using Duration = std::chrono::microseconds;

  explicit CheckpointTuner(Duration threshold) : threshold_(threshold) {}

  /// The least work that is worth a checkpoint.
  [[nodiscard]] Duration threshold() const { return threshold_; }
  /// Whether the next run must go without checkpoints.
  [[nodiscard]] bool wants_trial() const;
  void record(Duration run, bool was_resumed);

 private:
  Duration threshold_;
  /// How long the last run from the start took.
  Duration whole_run_{};
  /// Since the last trial.
  Duration resumed_time_{};
  std::int64_t resumed_runs_ = 0;
};

}  // namespace heddle::search
