#pragma once

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::search {

/// Decides when `sample` makes a long run (see `Limits::max_unrecorded_steps`), for a program whose runs are
/// cut at the limit on steps. A stress test checks its result at its end, which no other run would reach.
///
/// The first follows the first run that is cut. After that they get most of the steps that runs which are cut
/// would waste, or few of them if they too are cut.
class LongRuns {
 public:
  explicit LongRuns(const Semantics& semantics, const Limits& limits);

  /// For the runs of other strategies too.
  void note(const Trace& trace, bool is_long);
  [[nodiscard]] bool is_due() const { return credit_ > 0; }
  /// Makes the test a long one, with the inputs of the last run that was cut.
  void prepare(Test& test) const;
  /// A guess at the recorded steps of the next.
  [[nodiscard]] std::uint32_t expected_steps() const { return expected_steps_; }
  /// Makes the seed even for the first long run and every other one. In Java, their other threads lag behind
  /// `main` at first; see java/src/heddle/vm/SamplingPolicy.java.
  [[nodiscard]] std::uint64_t seed_from(std::uint64_t drawn) const { return drawn - drawn % 2 + count_ % 2; }
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  /// 0 if there are to be none.
  std::uint32_t max_unrecorded_steps_ = 0;
  std::uint32_t max_steps_;
  /// In steps.
  double credit_ = 0;
  bool was_cut_ = false;
  std::vector<InputValue> inputs_;
  std::uint32_t expected_steps_;
  std::uint64_t count_ = 0;
};

}  // namespace heddle::search
