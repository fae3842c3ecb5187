// What a contender owes the enumerators.
//
// On each program it must end with no gap, print exactly the enumerator's lines, and make the same kinds of
// finding. An optimal one must meet no class twice, and by reads-from it must meet as many as there are.
// Under a bound on preemptions, it must meet all that the enumerator does within the bound, and give a gap
// unless it has met everything.
//
// A contender may give a gap and miss things, but never make one up, on a program that calls a binary
// library, or under `c11` has a bystander. If the program's behaviour is undefined, it must find the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "driver.hpp"

namespace oracle {

/// What the contender did wrong; empty if nothing.
std::string fault_of(const Program& program, const Behaviour& truth, const Contender& contender,
                     const Observation& seen);

struct ClassBounds {
  std::size_t least = 0;
  std::size_t most = SIZE_MAX;
};

/// How many classes the contender must have met.
ClassBounds class_bounds(const Program& program, const Behaviour& truth, const Contender& contender,
                         const Observation& seen);

bool is_undefined(const Behaviour& truth);

/// Whether the search started over with more conflicts, which split some classes.
bool has_hardened(const Observation& seen);

}  // namespace oracle
