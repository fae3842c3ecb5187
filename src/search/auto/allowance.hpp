#pragma once

#include <algorithm>

namespace heddle::search {

/// Work is counted, not timed, so that a search repeats. The unit is one event of a run.
using Effort = double;

/// What the other members of `auto` may have spent, once `graph` has spent `so_far` of an `expected` total.
///
/// They get a tenth of the total, so that a proof comes little later than with `graph` alone. They get it
/// early, since that is when a bug saves the most time. If `graph` outlasts what was expected, the total is
/// what it has spent so far.
constexpr Effort allowance_beside_leader(Effort so_far, Effort expected) {
  constexpr Effort head_start = 20'000;
  constexpr double share_of_total = 0.1;
  constexpr double fastest_pace = 0.25;
  /// A search that is over in less takes no longer than compiling its program.
  constexpr Effort least_total = 300'000;
  if (so_far < head_start) return 0;
  return std::min(fastest_pace * so_far, share_of_total * std::max({so_far, expected, least_total}));
}

/// The same while they reach code that `graph` has not, the last time after they had spent `at_new_code`. A
/// depth-first search of a parser stays in one corner for long.
constexpr Effort allowance_for_new_code(Effort so_far, Effort at_new_code) {
  constexpr double patience = 2;
  constexpr double fastest_pace = 3;
  return std::min(fastest_pace * so_far, patience * at_new_code);
}

}  // namespace heddle::search
