#pragma once

#include "workers/explorer.hpp"
#include "workers/ledger.hpp"
#include "commands/options.hpp"

namespace heddle::workers {

struct Division {
  /// This shard's units. None if a limit of the search came first.
  std::optional<Ledger::Units> own;
  /// Of the units of all shards.
  std::string hash;
  /// What the runs that all shards make have come to. Only the first shard's has their figures.
  Yield common;
};

/// Shards never hear of each other. Each makes the same first runs, cuts what is left into the same many
/// units, and keeps its share of those. Nothing in this may depend on time or on an earlier attempt, so
/// failures are only collected, to be confirmed afterwards; `heddle merge` compares the hashes all the same.
Division divide(Explorer& explorer, const Unit& whole, Shard shard, Job terms);

}  // namespace heddle::workers
