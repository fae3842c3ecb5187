#pragma once

#include <cstdint>
#include <vector>

#include "trace/trace.hpp"

namespace heddle::search {

/// Guesses how many classes of execution a program has from how seldom random runs repeat one, as in the
/// birthday problem. Runs that favour some classes repeat sooner, so the guess errs on the low side.
///
/// That takes thousands of runs. So until a class repeats, the estimate also counts the steps that find
/// different writes from one run to the next, and takes every few of those steps for one free choice.
class SpaceEstimate {
 public:
  /// Takes a run whose whole schedule was drawn at random.
  void add(const Trace& trace);
  /// Random runs tell apart the `symmetries` classes that differ only in which twin did what.
  [[nodiscard]] double classes(double symmetries) const;
  /// A guess that errs on the high side, for a decision that costs little if it is wrong.
  [[nodiscard]] double most_classes(double symmetries) const;

  static void transfer(auto& codec, auto& estimate) {
    codec(estimate.recent_, estimate.pairs_, estimate.repeats_, estimate.comparisons_, estimate.differences_);
  }

 private:
  [[nodiscard]] double classes_by_differences(double per_choice) const;

  /// Hashes of classes, sorted.
  std::vector<std::uint64_t> recent_;
  /// Pairs of samples that were compared, and those that were of one class.
  std::uint64_t pairs_ = 0;
  std::uint64_t repeats_ = 0;
  /// A hash of each event of the last run, sorted; and how the runs differed from those before them.
  std::vector<std::uint64_t> last_events_;
  std::uint64_t comparisons_ = 0;
  std::uint64_t differences_ = 0;
};

/// In how many ways the run's twins can change places.
double count_symmetries(const Trace& trace);

}  // namespace heddle::search
