#pragma once

#include "search/guided/analyses.hpp"

namespace heddle::search::guided {

/// What might go wrong, the likeliest first. Nothing here is a finding until a run confirms it.
struct LockWarnings {
  /// Two accesses to one cell, at least one of them a write, with no lock in common.
  std::vector<std::pair<const Fact*, const Fact*>> races;
  /// Acquisitions, each made while holding the lock that the one before it wants.
  std::vector<std::vector<const Fact*>> lock_cycles;
};

/// The lockset and lock-order analyses. Both come from one walk over the program that carries the set of
/// locks held, and passes through a function once for each set that it is entered with, after Engler and
/// Ashcraft's RacerX (SOSP 2003).
LockWarnings analyse_locks(Analyses& analyses);

}  // namespace heddle::search::guided
