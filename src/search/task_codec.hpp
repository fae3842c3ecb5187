#pragma once

#include <span>
#include <vector>

#include "search/frontier.hpp"
#include "search/work_unit.hpp"

namespace heddle::search {

/// Writes the tasks with their paths, expressions and inputs, each of those once.
void write_tasks(Encoder& out, std::span<const Task* const> tasks, PathTree& tree,
                 solver::ExpressionPool& pool);

/// Adds the paths to `tree`, and their expressions to `pool`.
std::vector<Task> read_tasks(Decoder& in, PathTree& tree, solver::ExpressionPool& pool);

}  // namespace heddle::search
