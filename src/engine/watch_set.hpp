#pragma once

#include <span>
#include <vector>

#include "trace/ids.hpp"

namespace heddle {

/// Adds `more`, and keeps `watched` sorted and disjoint. Returns whether any byte was new.
bool watch(std::vector<Range>& watched, std::span<const Range> more);

}  // namespace heddle
