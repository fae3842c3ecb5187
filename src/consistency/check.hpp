// Questions about one run. Both read only the events, so a caller may pass a copy with other memory orders.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "trace/test.hpp"

namespace heddle::consistency {

/// Whether RC11 allows these first events of a run, with the run's own modification order.
bool is_consistent(std::span<const Event> events);

/// A schedule with no stale read in which each of these steps reads what it did, if there is one.
std::optional<std::vector<Move>> interleaving_of(std::span<const Event> events);

}  // namespace heddle::consistency
