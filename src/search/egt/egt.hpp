#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Execution-generated testing (Cadar and Sen, "Symbolic Execution for Software Testing: Three Decades
/// Later", sections 2 and 3.2): at a symbolic branch both sides are checked, and each feasible one goes on
/// from a checkpoint there.
///
/// The runner keeps the checkpoints, as a cache behind the same `Test`. So this is `dpor`, whose depth-first
/// order is the one that a stack of checkpoints serves, asking for them. It reaches exactly the same
/// executions.
std::unique_ptr<Strategy> make_egt(SearchContext& context);

}  // namespace heddle::search
