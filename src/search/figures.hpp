// What the engine must know of the strategies' figures to add up those of several work units.
#pragma once

#include <string_view>

namespace heddle::search {

/// A complete strategy's executions since its last restart. Unlike the number of all executions, this figure
/// depends neither on the order of the work nor on the other strategies.
inline constexpr const char* exhaustive_executions = "exhaustive_executions";

/// Whether a figure is a level that a strategy has reached. Work units combine levels by their maximum, and
/// counts by their sum.
bool is_level(std::string_view figure);

}  // namespace heddle::search
