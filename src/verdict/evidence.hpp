#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/finding_kind.hpp"
#include "trace/gap.hpp"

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
};

/// What the search of one program, or of one test of a framework, has established.
struct Evidence {
  /// How many failures were confirmed.
  std::size_t findings = 0;
  std::vector<UnreproducedFailure> unreproduced_failures;
  std::uint64_t executions = 0;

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
