// What passes between the search and whoever does its work: in this process, in another, or on a cluster.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "findings/baseline.hpp"
#include "findings/confirm.hpp"
#include "runner/runner.hpp"
#include "search/strategy.hpp"
#include "verdict/qualifications.hpp"
#include "workers/statistics.hpp"

namespace heddle::workers {

/// What stays the same for all units of one search.
struct SearchConfiguration {
  runner::Launch launch;
  std::string strategy;
  search::SearchOptions options;
  findings::Baseline baseline;
};

/// The first thing that a worker in another process is told.
struct WorkerConfiguration {
  SearchConfiguration search;
  /// Of heddle; the worker's must be the same.
  std::string release = HEDDLE_VERSION;

  // For a worker on another machine:
  /// The bytes of the executable.
  std::string program;
  /// Where the program's relative paths start.
  std::filesystem::path directory;
  /// A hash of what the program does in its first run here, which it must do there too.
  std::string first_run;
};

/// A piece of a search that needs nothing of any other.
struct WorkUnit {
  /// As the strategy encoded it; none for the whole search.
  std::optional<std::string> work;
  WatchSet watched;
  std::vector<ThreadName> threads;
  /// A guess at its share of the whole search.
  double weight = 1;

  bool operator==(const WorkUnit&) const = default;
};

/// An order to work on a unit for a while. A job ends early at a failure that is not in `known_failures`.
struct Job {
  /// None to go on with the strategy of the worker's last job.
  std::optional<WorkUnit> unit;
  /// The job's time slice.
  double seconds = 0;
  /// Until the whole search ends. A run that goes past that is cut.
  double seconds_left = 0;
  std::uint64_t max_runs = UINT64_MAX;
  /// For the worker's own process; 0 for no cap.
  std::uint64_t max_bytes = 0;
  /// Into how many units to divide what is left.
  std::size_t parts = 1;
  /// The failures that have been confirmed or given up, and the blocks that are known to be covered. A worker
  /// reports all others, even if it has done so before, since a job's result can be lost.
  std::set<findings::Signature> known_failures;
  std::vector<bool> covered;
};

struct JobResult {
  /// Since this worker last reported its remaining work.
  Statistics statistics;
  /// What is left of the unit. None if that is not known: the strategy cannot say, or a run was cut by the
  /// end of the search. The unit then stands as it was.
  std::optional<std::vector<WorkUnit>> remaining;
  /// The strategy has started over, so `remaining` replaces all units of the search.
  bool is_whole_search = false;
  /// The worker has freed all that it can and is still at `Job::max_bytes`, or has passed that in a query.
  bool is_out_of_memory = false;
  /// The sum of the weights of the remaining units, which is known even when the units are not.
  double weight_left = 1;
  verdict::Qualifications qualifications;
  std::vector<findings::CoveringRun> covering_runs;
  std::vector<findings::UnconfirmedFailure> failures;
};

}  // namespace heddle::workers
