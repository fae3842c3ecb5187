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
  [[nodiscard]] double classes() const;

  static void transfer(auto& codec, auto& estimate) {
    codec(estimate.recent_, estimate.pairs_, estimate.repeats_, estimate.comparisons_, estimate.differences_);
  }

 private:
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

}  // namespace heddle::search
