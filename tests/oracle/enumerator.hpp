#pragma once

#include <cstddef>
#include <optional>

#include "behaviour.hpp"
#include "program.hpp"

namespace oracle {

struct Limits {
  std::size_t states = 200'000;
  /// Switches away from a thread that could go on.
  std::optional<unsigned> preemptions;
};

/// Whether `enumerate` can tell the races of the program.
bool fits_interleavings(const Program& program);

/// Tries every input, and every enabled thread before every access, with no reduction but that it visits each
/// state once. The semantics are those of a real process: an exit or a failure ends all threads. A data race
/// is a state in which two threads are about to make conflicting accesses or, if the program
/// `needs_happens_before`, one is about to make an access that an earlier one does not happen before. Empty
/// if there are too many states.
std::optional<Behaviour> enumerate(const Program& program, Limits limits = {});

}  // namespace oracle
