#pragma once

#include <cstdint>
#include <unordered_map>

#include "trace/trace.hpp"

namespace heddle {

/// Guesses how many classes of execution a program has from how seldom random runs repeat one, as in the
/// birthday problem. Runs that favour some classes repeat sooner, so the guess errs on the low side.
class SpaceEstimate {
 public:
  /// Takes a run whose whole schedule was drawn at random.
  void add(const Trace& trace);
  [[nodiscard]] double classes() const;

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> counts_;
  std::uint64_t samples_ = 0;
  /// Pairs of samples that are of one class.
  std::uint64_t repeats_ = 0;
};

}  // namespace heddle
