#pragma once

#include <atomic>
#include <memory>
#include <unordered_set>

#include "search/table.hpp"
#include "solver/solver.hpp"
#include "workers/job.hpp"
#include "workers/memory_guard.hpp"

namespace heddle::workers {

/// The inner loop: a strategy proposes a test, the program runs it, and the strategy learns from the trace.
class Explorer {
 public:
  Explorer(findings::ProgramUnderTest& program, const SearchConfiguration& configuration);

  JobResult explore(const Job& job);
  /// Ends the job after the current run, and has it divide what is left. Any thread may ask. The request
  /// stands until it is withdrawn with 0.
  void ask_to_pause(std::size_t parts) { parts_asked_ = parts; }

  /// Tries a run that failed in an earlier version of the program, and then runs near it.
  JobResult retry(const Test& old, const Job& job);

 private:
  enum class JobEnd : std::uint8_t { finished, paused, cut };

  void begin(const Job& job);
  void start_unit(const WorkUnit& unit);
  /// Frees the solver's caches. If `unit` says what is left, it frees the solver's expressions too.
  void free_memory(const std::optional<WorkUnit>& unit);
  JobEnd run_slice(const Job& job);
  const Trace& execute(const Test& test);
  void collect_failures(const Test& test, const Trace& trace);
  void describe_remaining(JobEnd end, std::size_t parts);
  JobResult take_result(Figures strategy_figures);
  [[nodiscard]] Figures own_figures() const;

  findings::ProgramUnderTest& program_;
  const search::StrategyEntry& strategy_entry_;
  /// The solver stays from unit to unit, with its caches.
  solver::Solver solver_;
  MemoryGuard memory_{solver_, program_};
  search::SearchContext context_;
  std::unique_ptr<search::Strategy> strategy_;
  /// Of the unit that the strategy started from.
  double weight_ = 1;
  bool is_from_start_ = true;
  /// The last job ended in order to free memory.
  bool must_free_memory_ = false;
  /// All that the strategy had left by then, if that is one unit.
  std::optional<WorkUnit> unit_left_;
  std::atomic<std::size_t> parts_asked_ = 0;

  std::uint64_t runs_ = 0;
  std::uint64_t executions_ = 0;
  /// The figures when the remaining work was last reported. A result holds what has been added since.
  Figures baseline_;
  std::set<findings::Signature> known_failures_;
  /// Fingerprints that have been found to belong to known failures.
  std::unordered_set<std::uint64_t> known_fingerprints_;
  /// The runs with a block that no job has called covered.
  std::vector<findings::CoveringRun> covering_runs_;
  /// A member only so that its memory is used again.
  Test with_targets_;
  JobResult result_;
};

}  // namespace heddle::workers
