#pragma once

#include <atomic>
#include <memory>
#include <unordered_set>

#include "workers/memory_guard.hpp"
#include "findings/subject.hpp"
#include "workers/work.hpp"
#include "search/table.hpp"
#include "solver/solver.hpp"

namespace heddle::workers {

/// The inner loop: a strategy proposes a test, the program runs it, and the strategy learns from the trace.
class Explorer {
 public:
  Explorer(Subject& subject, const Assignment& assignment);

  Yield explore(const Job& job);
  /// Ends the job after the current run, and has it divide what is left. Any thread may ask. The request
  /// stands until it is withdrawn with 0.
  void ask_to_pause(std::size_t parts) { parts_asked_ = parts; }

  /// Tries a run that failed in an earlier version of the program, and then runs near it.
  Yield revisit(const Test& old, const Job& job);

 private:
  enum class Stop : std::uint8_t { finished, paused, cut };

  using Figures = std::map<std::string, std::uint64_t>;

  void begin(const Job& job);
  void take_up(const Unit& unit);
  /// Gives up the solver's caches, and if `unit` says what is left, its expressions.
  void shed(const std::optional<Unit>& unit);
  Stop advance(const Job& job);
  const Trace& execute(const Test& test);
  void screen(const Test& test, const Trace& trace);
  void describe_rest(Stop stop, std::size_t parts);
  Yield finish_yield(Figures figures);
  [[nodiscard]] Figures own_figures() const;

  Subject& subject_;
  const StrategyEntry& entry_;
  /// It stays from unit to unit, with its caches.
  Solver solver_;
  MemoryGuard memory_{solver_};
  SearchContext context_;
  std::unique_ptr<Strategy> strategy_;
  /// Of the unit that the strategy took up.
  double weight_ = 1;
  bool is_from_start_ = true;
  /// The last job ended to shed memory; with all that the strategy has left, if that is one unit.
  bool must_shed_ = false;
  std::optional<Unit> unit_left_;
  std::atomic<std::size_t> parts_asked_ = 0;

  std::uint64_t runs_ = 0;
  std::uint64_t executions_ = 0;
  /// How the figures stood when the work was last written down. A yield tells what has been added since.
  Figures baseline_;
  std::set<Signature> settled_;
  /// The fingerprints of failures that there is nothing more to say about.
  std::unordered_set<std::uint64_t> dismissed_;
  /// Those with a block that no job has called covered.
  std::vector<Example> examples_;
  Test with_targets_;
  Yield yield_;
};

}  // namespace heddle::workers
