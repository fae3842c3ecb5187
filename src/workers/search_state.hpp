#pragma once

#include <list>
#include <map>

#include "verdict/evidence.hpp"
#include "workers/coverage_log.hpp"
#include "workers/job.hpp"

namespace heddle::workers {

/// All that one search has done and has still to do. A job's statistics enter together with the units that it
/// leaves, so a state that is saved between two jobs counts each run exactly once when it is resumed.
struct SearchState {
  using Units = std::list<WorkUnit>;

  /// The tries to make one failure happen again.
  struct Attempts {
    SiteId site = SiteId::none;
    unsigned count = 0;
    /// The last try was cut short. A resumed search tries again.
    bool ran_out_of_time = false;
    /// The last run that was tried; none once the failure is confirmed, or if the run is of another build.
    std::optional<findings::RecordedRun> run;
    /// The file that this check has stored the run in. It is not saved.
    std::string witness;
  };
  /// How many runs with one failure are tried before the failure is given up.
  static constexpr unsigned max_attempts = 3;

  /// The GoogleTest or JUnit test, if there is one.
  std::string test;
  runner::Launch launch;
  /// Those in the hands of workers too.
  Units units = {WorkUnit{}};
  Statistics statistics;
  verdict::Qualifications qualifications;
  std::vector<findings::ConfirmedFinding> findings;
  /// A failure that is here and not in `findings` is unreproduced.
  std::map<findings::Signature, Attempts> attempts;
  /// The runs that were the first to cover a branch.
  std::vector<findings::RecordedRun> covering_runs;
  std::vector<std::string> notes;
  /// Without the time for shrinking and confirming.
  double seconds = 0;
  /// Why the search last stopped while units were left.
  Gap stopped_because = {GapKind::interrupted};

  /// A hash of all units that the shards divided among them; empty until then.
  std::string split;
  /// This shard had to start over after the split, and so has the work of all shards.
  bool has_whole_search = false;
  /// A shard with another `split` was added. Merged states are not saved.
  bool shards_disagree = false;

  /// Adds the job's statistics, and puts its remaining units in the place of `unit`. Returns the first of
  /// those; the others follow it.
  Units::iterator replace_unit(Units::iterator unit, JobResult& result);
  /// Adds the runs to the coverage, and keeps those that cover a new branch.
  void add_covering_runs(std::vector<findings::CoveringRun> runs, CoverageLog& coverage);
  /// Adds another shard of the same search.
  void add_shard(SearchState shard);

  /// The failures that have been confirmed or given up.
  [[nodiscard]] std::set<findings::Signature> known_failures() const;
  [[nodiscard]] bool has_found(const findings::Signature& signature) const;
  /// A finding of the baseline does not count, since the search has to go on to the new ones.
  [[nodiscard]] bool has_found_fatal() const;
  /// Leaves `shard`, `missing_shards` and `ignores_exit_status` for the caller.
  [[nodiscard]] verdict::Evidence evidence() const;
  /// Without its origin.
  [[nodiscard]] findings::Witness witness_of(const findings::RecordedRun& run) const;
};

/// Appends the items that `list` lacks.
void add_distinct(std::vector<std::string>& list, const std::vector<std::string>& more);

}  // namespace heddle::workers
