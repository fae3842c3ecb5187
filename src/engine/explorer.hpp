#pragma once

#include <memory>
#include <unordered_map>

#include "engine/subject.hpp"
#include "engine/work.hpp"
#include "search/table.hpp"
#include "solver/solver.hpp"

namespace heddle {

/// The inner loop: a strategy proposes a test, the program runs it, and the strategy learns from the trace.
class Explorer {
 public:
  Explorer(Subject& subject, const Assignment& assignment);

  /// Whether `unit` is what the last job left, so that the same strategy can go on.
  [[nodiscard]] bool is_at(const Unit& unit) const { return strategy_ && unit == left_; }
  /// Makes a new strategy, and starts a new tally. The solver and its caches stay.
  void take_up(const Unit& unit);
  /// No unit is the one that the last job left.
  void let_go() { left_.reset(); }
  /// Goes on with what was taken up; the job's own unit is not looked at.
  Yield explore(const Job& job);

  /// Tries a run that failed in an earlier version of the program, and then runs near it.
  Yield revisit(const Test& old, const Job& job);

 private:
  enum class Stop : std::uint8_t { finished, paused, cut };

  Stop advance(const Job& job);
  const Trace& execute(const Test& test);
  void screen(const Test& test, const Trace& trace);
  void describe_rest(std::size_t parts);
  void start_tally();
  Yield finish_yield();

  Subject& subject_;
  const StrategyEntry& entry_;
  Solver solver_;
  SearchContext context_;
  std::unique_ptr<Strategy> strategy_;
  /// What was taken up, and what is left of it.
  Unit taken_;
  std::optional<Unit> left_;

  std::uint64_t runs_ = 0;
  std::uint64_t executions_ = 0;
  std::map<std::string, std::uint64_t> solver_figures_before_;
  /// How often each failure has been met, by its fingerprint.
  std::unordered_map<std::uint64_t, std::uint64_t> sightings_;
  std::map<Signature, unsigned> suspicions_;
  Test with_targets_;
  Yield yield_;
};

/// How many runs with one failure are tried before it is given up.
inline constexpr unsigned max_confirmations = 3;

}  // namespace heddle
