// What the engine must know of the strategies' figures to add up those of several work units.
#pragma once

#include <string_view>

namespace heddle::search {

/// A complete strategy's executions since it last started over. Unlike the number of all executions, it does
/// not depend on the order of the work, nor on what else ran beside it.
inline constexpr const char* exhaustive_executions = "exhaustive_executions";

/// Whether a figure is the height that something has reached, and not a count.
constexpr bool is_level(std::string_view figure) {
  return figure == "k" || figure == "k_covered" || figure == "reads_from_pairs";
}

}  // namespace heddle::search
