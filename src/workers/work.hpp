// What passes between the search and whoever does its work: in this process, in another, or on a cluster.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verdict/evidence.hpp"
#include "findings/signature.hpp"
#include "runner/runner.hpp"
#include "search/strategy.hpp"

namespace heddle::workers {

/// What stays the same for all units of one search.
struct Assignment {
  Launch launch;
  std::string strategy;
  SearchOptions options;
};

/// The first thing that a worker in another process is told.
struct Briefing {
  Assignment assignment;
  /// Of heddle; the worker's must be the same.
  std::string release = HEDDLE_VERSION;

  // For a worker on another machine:
  /// The executable itself.
  std::string program;
  /// Where the program's relative paths start.
  std::filesystem::path directory;
  /// A hash of what the program does in its first run here, which it must do there too.
  std::string first_run;
};

/// A piece of a search that needs nothing of any other.
struct Unit {
  /// In the strategy's own words; none for the whole search.
  std::optional<std::string> work;
  std::vector<Range> watched;
  std::vector<ThreadName> threads;
  /// A guess at its share of the whole search.
  double weight = 1;

  bool operator==(const Unit&) const = default;
};

/// To work on a unit for a while. It ends early at a failure that is not settled.
struct Job {
  /// None to go on with the strategy of the worker's last job.
  std::optional<Unit> unit;
  double seconds = 0;
  /// Until the whole search ends. A run that goes past that is cut.
  double seconds_left = 0;
  std::uint64_t max_runs = UINT64_MAX;
  /// For the worker's own process; 0 for no cap.
  std::uint64_t max_bytes = 0;
  /// Into how many units to divide what is left.
  std::size_t parts = 1;
  /// The failures that have been confirmed or given up, and the blocks that are known to be covered. A worker
  /// keeps quiet about these alone, and not about what it has told before, since a yield can be lost.
  std::set<Signature> settled;
  std::vector<bool> covered;
};

/// A test with the table that names its threads. Addresses depend on that table too.
struct NamedTest {
  Test test;
  std::vector<ThreadName> threads;
};

/// A run that covered `blocks`, which no earlier run of its worker had.
struct Example {
  NamedTest run;
  std::vector<SiteId> blocks;
};

/// A failure that has not been confirmed.
struct Suspect {
  Signature signature;
  SiteId site = SiteId::none;
  NamedTest run;
  /// Which of its yield's runs met it, from 1.
  std::uint64_t ordinal = 0;
};

/// What some part of a search has come to.
struct Tally {
  /// By their names in `stats`.
  std::map<std::string, std::uint64_t> figures;
  std::set<Reason> reasons;
  std::vector<std::string> remarks;
  std::vector<TargetStatus> pursuits;
  /// The strategy left something out.
  bool has_gaps = false;

  void add(const Tally& other);
  /// Keeps only the effort, for work that a new start of the search has made void.
  void void_results();
  [[nodiscard]] std::uint64_t runs() const;
};

/// The result of a job.
struct Yield {
  /// All that the unit, as the ledger has it, does not reflect: since the last yield with a `rest`.
  Tally tally;
  /// What is left of the unit. None if that is not known: the strategy cannot say, or a run was cut by the
  /// end of the search. The unit then stands as it was.
  std::optional<std::vector<Unit>> rest;
  /// As in `Remainder`.
  bool is_whole_search = false;
  /// The worker has shed all that it can, and is still at `Job::max_bytes`.
  bool is_out_of_memory = false;
  /// The sum of the weights in `rest`, which is known even when that is not.
  double weight_left = 1;
  CaveatLog caveats;
  std::vector<Example> examples;
  std::vector<Suspect> suspects;
};

}  // namespace heddle::workers
