#pragma once

#include <vector>

#include "solver/circuit.hpp"
#include "solver/stages/domain.hpp"

namespace heddle::solver {

/// A domain for each gate of a circuit. That of a gate wider than `Domain::widest` means nothing.
using Domains = std::vector<Domain>;

/// Sets the domains to what the constants and the constraints say, before anything is inferred.
void start_domains(const Circuit& circuit, Domains& domains);

/// Infers each gate's domain from its operands' and theirs from its own, for a few rounds. No solution is
/// lost. Returns false if a domain became empty.
bool narrow_domains(const Circuit& circuit, Domains& domains);

/// Moves each variable's value into its domain.
void move_into_domains(Circuit& circuit, const Domains& domains);

}  // namespace heddle::solver
