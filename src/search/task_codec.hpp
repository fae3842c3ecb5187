#pragma once

#include <span>
#include <vector>

#include "search/frontier.hpp"
#include "support/codec.hpp"

namespace heddle::search {

/// Writes the tasks with their paths, expressions and inputs, each of those once.
void write_tasks(UnitWriter& out, std::span<const Task* const> tasks, PathTree& tree, ExpressionPool& pool);

/// Adds the paths to `tree`, and their expressions to `pool`.
std::vector<Task> read_tasks(UnitReader& in, PathTree& tree, ExpressionPool& pool);

}  // namespace heddle::search
