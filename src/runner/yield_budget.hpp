#pragma once

#include <algorithm>
#include <chrono>

namespace heddle::runner {

/// Decides whether the engine and the program yield their core to each other, before they go to sleep.
///
/// That saves two of a run's four system calls. But if a third process wants the core, a yield gives it a
/// whole time slice. So yields have to pay for each slow run out of what they have saved.
class YieldBudget {
 public:
  using Duration = std::chrono::nanoseconds;

  [[nodiscard]] bool allows_yields() const { return balance_ >= Duration::zero(); }

  void note_run_with_yields(Duration took) {
    balance_ = took < slow_run ? std::min(balance_ + saving, max_balance) : balance_ - took;
  }

  void note_run_without_yields() { balance_ += allowance; }

 private:
  static constexpr Duration slow_run = std::chrono::microseconds(500);
  static constexpr Duration saving = std::chrono::microseconds(2);
  /// The most that trying again may cost a run, on average.
  static constexpr Duration allowance = std::chrono::nanoseconds(500);
  static constexpr Duration max_balance = std::chrono::milliseconds(20);
  /// These are slow for other reasons, such as page faults.
  static constexpr int first_runs = 100;

  Duration balance_ = -first_runs * allowance;
};

}  // namespace heddle::runner
