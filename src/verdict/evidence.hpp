#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "trace/finding_kind.hpp"
#include "trace/gap.hpp"
#include "trace/trace.hpp"

namespace heddle::verdict {

/// The `number`-th of `count` parts of a search, from 1.
struct Shard {
  unsigned number = 1;
  unsigned count = 1;

  bool operator==(const Shard&) const = default;
};

/// A failure that a run met, and that did not happen again in a new process.
struct UnreproducedFailure {
  FindingKind kind = FindingKind::crash;
  SiteId site = SiteId::none;
  /// The last try was cut short, and so says nothing against the failure.
  bool ran_out_of_time = false;
  /// The file with its run; empty if there is none.
  std::string witness;
};

/// How the runs that came to the program's exit have ended.
struct Exits {
  /// As a parent process would see them, and without 0.
  std::set<std::uint8_t> failing_statuses;
  /// Has a meaning only for a test of a framework.
  std::set<TestProgress> test_progress;
  /// Some run, however it ended, had an input.
  bool has_inputs = false;
};

/// What the search of one program, or of one test of a framework, has established.
struct Evidence {
  /// How many failures were confirmed.
  std::size_t findings = 0;
  std::vector<UnreproducedFailure> unreproduced_failures;
  std::uint64_t executions = 0;
  Exits exits;
  /// The search was of one test of a framework.
  bool is_test = false;
  /// The user has said so, or the program is judged by one property alone.
  bool ignores_exit_status = false;

  std::size_t units_left = 0;
  /// Has a meaning only while units are left.
  Gap stopped_because = {GapKind::interrupted};
  /// The strategy left nothing out of the units that it finished.
  bool strategy_is_exhaustive = false;
  std::vector<Gap> strategy_gaps;
  std::vector<Gap> run_gaps;
  /// Those that the runs relied on.
  std::vector<Assumption> assumptions;

  /// Set if the search did only this part of the work.
  std::optional<Shard> shard;
  // For shards that were merged:
  std::vector<Shard> missing_shards;
  bool shards_disagree = false;
};

}  // namespace heddle::verdict
