#pragma once

#include <functional>
#include <optional>

#include "workers/coverage_log.hpp"
#include "workers/explorer.hpp"
#include "workers/ledger.hpp"
#include "commands/options.hpp"

namespace heddle::workers {

class Cluster;
class Pool;

struct Progress {
  std::uint64_t runs = 0;
  double runs_per_second = 0;
  Seconds left{};
  std::size_t branches = 0;
  std::size_t branches_covered = 0;
  /// A guess at how much of the search is done, from 0 to 1.
  std::optional<double> share;
};

struct SearchBudget {
  Seconds time{};
  /// Those of an earlier, resumed search count too.
  std::uint64_t max_runs = UINT64_MAX;
};

struct SearchHooks {
  /// Fills in the finding's `witness`.
  std::function<void(Confirmed&)> on_finding;
  std::function<void(const Progress&)> on_progress;
  /// The ledger is in a state that can be resumed. It is urgent when there is a new finding.
  std::function<void(bool is_urgent)> on_safe_point;
};

/// Works a ledger's units off, and turns the failures that they meet into findings. It starts in this
/// process, which is all that a short search needs, and calls in workers only once that has gone on for a
/// while.
class Search {
 public:
  Search(Subject& subject, Assignment assignment, const CheckOptions& options, SearchBudget budget,
         Ledger& ledger, CoverageLog& coverage, SearchHooks hooks);

  /// Tries an old witness's run, and runs near it.
  void revisit(const Test& old);
  /// Until the units, the time or the runs are used up, or a finding ends the search. `cluster` may be null.
  void run(Cluster* cluster);
  /// For the report: with the runs that a resumed search would make again.
  [[nodiscard]] Tally whole_tally() const;

 private:
  [[nodiscard]] bool is_decided() const { return !options_.keep_going && ledger_.has_found_fatal(); }
  /// Why no further job may start; empty if one may.
  [[nodiscard]] std::string limit_reached() const;
  [[nodiscard]] bool may_go_on() const { return !ledger_.units.empty() && limit_reached().empty(); }
  /// What all jobs that start now have in common.
  [[nodiscard]] Job terms() const;

  /// After `stint`, it stops as soon as other workers could go on from the ledger. Returns whether they
  /// should.
  bool work_with(Pool& pool, Seconds stint = Seconds::max());
  /// Returns whether the search was divided in time.
  bool take_shard();
  void take_results(Yield& yield, std::uint64_t runs_before);
  void examine(const Suspect& suspect, std::uint64_t run);
  void record_examples(std::vector<Example> examples);
  void report_progress();

  Subject& subject_;
  Assignment assignment_;
  const CheckOptions& options_;
  SearchBudget budget_;
  Ledger& ledger_;
  CoverageLog& coverage_;
  SearchHooks hooks_;
  Explorer explorer_;

  /// Work that the ledger's units do not reflect.
  Tally unsaved_;
  bool is_out_of_memory_ = false;
  const std::uint64_t runs_at_start_ = ledger_.tally.runs();
  const Clock::time_point start_ = Clock::now();
  const Clock::time_point end_ = after(budget_.time);
  /// Up to when `Ledger::seconds` has been counted.
  Clock::time_point counted_ = start_;
  Clock::time_point last_progress_ = start_;
};

}  // namespace heddle::workers
