#include "search/sample/long_runs.hpp"

#include <algorithm>

namespace heddle::search {
namespace {

/// A long run may take so many times the steps of another.
constexpr std::uint64_t length_factor = 200;
/// What long runs may spend for each step of a run that was cut: if the last one ended, and if it did not.
constexpr double share_after_end = 30;
constexpr double share_after_cut = 1;
constexpr std::uint32_t first_expected_steps = 20'000;

/// Loops and decisions count toward the limit too, and a long run has no more of those.
bool was_cut_for_its_steps(const Trace& trace, std::uint32_t max_steps) {
  // A run that only teaches what to watch keeps no gaps.
  const bool only_teaches = trace.outcome == Outcome::redundant && trace.outgrows_watch_set();
  return (only_teaches || std::ranges::count(trace.gaps, GapKind::step_limit, &GapRecord::kind) != 0) &&
         std::ranges::count_if(trace.events, &Event::is_step) > max_steps / 2;
}

}  // namespace

LongRuns::LongRuns(const Semantics& semantics, const Limits& limits)
    : max_steps_(limits.max_steps), expected_steps_(first_expected_steps) {
  // Whoever lowers the limit, or makes it a finding, means it.
  if (limits.max_steps >= Limits{}.max_steps && !semantics.kinds.has(FindingKind::step_limit))
    max_unrecorded_steps_ = std::min<std::uint64_t>(limits.max_steps * length_factor, INT32_MAX);
}

void LongRuns::note(const Trace& trace, bool is_long) {
  if (is_long) {
    count_++;
    was_cut_ = trace.outcome == Outcome::cut;
    expected_steps_ = trace.events.size();
    // A run that has met a new race is made again, with that memory watched.
    if (!trace.outgrows_watch_set())
      credit_ -= static_cast<double>(trace.events.size()) + trace.unrecorded_steps;
    // Short runs must not use up the credit one by one.
    if (trace.events.size() + trace.unrecorded_steps < max_steps_) credit_ = std::min(credit_, 0.0);
    return;
  }
  if (max_unrecorded_steps_ == 0 || !was_cut_for_its_steps(trace, max_steps_)) return;
  credit_ += max_steps_ * (was_cut_ || count_ == 0 ? share_after_cut : share_after_end);
  inputs_.clear();
  for (const Input& input : trace.inputs) inputs_.push_back({input.variable, input.value});
}

void LongRuns::prepare(Test& test) const {
  test.inputs = inputs_;
  test.prefix.clear();
  test.limits.max_unrecorded_steps = max_unrecorded_steps_;
  // The history of each cell would grow with the run.
  test.semantics.memory_model = MemoryModel::sc;
  test.semantics.reads_from = false;
}

}  // namespace heddle::search
