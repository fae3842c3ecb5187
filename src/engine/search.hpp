#pragma once

#include <functional>
#include <map>
#include <optional>

#include "engine/caveat_log.hpp"
#include "engine/subject.hpp"
#include "engine/triage.hpp"
#include "search/table.hpp"
#include "solver/solver.hpp"

namespace heddle {

struct SearchPlan {
  const StrategyEntry* strategy = nullptr;
  SearchOptions options;
  Seconds time{60};
  std::uint64_t max_runs = UINT64_MAX;
  /// Go on after a fatal finding.
  bool keep_going = false;
};

struct Progress {
  std::uint64_t runs = 0;
  Seconds elapsed{};
  Seconds left{};
  std::size_t branches = 0;
  std::size_t branches_covered = 0;
  /// The strategy's guess at how much of its space it has been through, from 0 to 1.
  std::optional<double> share;
};

struct SearchResult {
  /// Empty only if every behaviour was accounted for.
  std::vector<std::string> reasons;
  std::vector<std::string> assumptions;
  std::vector<std::string> notes;
  std::map<std::string, std::uint64_t> stats;
  /// Without the time that went into shrinking and confirming.
  Seconds time{};
};

/// The loop: a strategy proposes a test, the program runs it, and the strategy learns from the trace.
class Search {
 public:
  Search(Subject& subject, SearchPlan plan, Triage::Sink on_finding,
         std::function<void(const Progress&)> on_progress);

  /// Tries a run that failed in an earlier version of the program, and then runs near it.
  void revisit(const Test& old);
  /// Until the strategy, the time or the runs are used up, or a finding ends the search.
  SearchResult run();

 private:
  /// Why no further run may start; empty if one may.
  std::optional<std::string> limit_reached(Clock::time_point now);
  [[nodiscard]] bool is_decided() const { return triage_.found_fatal() && !plan_.keep_going; }
  const Trace& execute(const Test& test);
  void examine_suspects();
  void report_progress(Clock::time_point now);
  SearchResult conclude(const std::optional<std::string>& stopped_because);

  Subject& subject_;
  SearchPlan plan_;
  std::function<void(const Progress&)> on_progress_;
  Solver solver_;
  SearchContext context_;
  std::unique_ptr<Strategy> strategy_;
  Triage triage_;
  CaveatLog caveats_;
  Test with_targets_;
  std::uint64_t runs_ = 0;
  std::uint64_t executions_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_progress_ = start_;
  Seconds examining_{};
};

}  // namespace heddle
