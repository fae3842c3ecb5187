#pragma once

#include <cstddef>
#include <optional>

#include "behaviour.hpp"
#include "program.hpp"

namespace oracle {

/// A thread that only makes one load and drops the value, with two bytes at once or in an atomic section. It
/// changes nothing that a program does, but heddle may give up on the memory that it reads.
bool is_bystander(const Block& thread);

/// Whether the axioms say what the program does. They know no atomic sections or wide atomic accesses, except
/// those of a bystander, and no binary library or late initialisation.
bool fits_axioms(const Program& program);

/// Builds every execution that the axioms of the model allow: for each input, each read from each write, and
/// each write at each place in modification order. It stops at the first data race or use of freed memory.
/// Empty if that takes more than `max_graphs`, complete or not, or one of them is too large.
std::optional<Behaviour> enumerate_executions(const Program& program, Model model,
                                              std::size_t max_graphs = 200'000);

}  // namespace oracle
