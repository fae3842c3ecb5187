// What a consistent execution must satisfy beyond coherence, which `ExecutionGraph` gathers. Each function
// adds edges that have a cycle just if its axiom is broken.
#pragma once

#include "consistency/order_solver.hpp"

namespace heddle::consistency {

/// The steps can run in some order in which each that `is_interleaved` meets the last write. Under
/// `MemoryModel::sc` that is sequential consistency. The nodes of the steps are their positions, so this must
/// be the first axiom. Returns false, and adds nothing, if the order of the positions will do.
bool require_interleaving(const ExecutionGraph& graph, OrderSolver& solver);

/// RC11's axiom on seq_cst accesses and fences.
void require_partial_sc(const ExecutionGraph& graph, OrderSolver& solver);

}  // namespace heddle::consistency
