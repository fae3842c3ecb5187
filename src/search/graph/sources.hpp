// Which writes a read could take, as far as that is quick to see.
#pragma once

#include <span>
#include <vector>

#include "consistency/execution_graph.hpp"
#include "search/happens_before.hpp"

namespace heddle::search {

/// The events before `prefix`, and those in `past` that are before `end`.
struct Subgraph {
  Position prefix = 0;
  Clock past = {};
  Position end = 0;

  [[nodiscard]] Position end_of(ThreadId thread) const {
    return past.empty() ? prefix : std::max(prefix, std::min(past[index(thread)], end));
  }
};

/// The writes before the read at `step` that nothing in its past has overwritten. False if there are more
/// than `most`.
bool list_sources(const consistency::ExecutionGraph& graph, std::span<const Event> events, Position step,
                  std::size_t most, std::vector<consistency::WriteId>& sources);

/// The cell's writes in `part` that no other there has to follow. The last in each modification order is
/// among them.
void list_maximal_writes(const consistency::ExecutionGraph& graph, consistency::CellId cell,
                         const Subgraph& part, std::vector<consistency::WriteId>& writes);

/// The last read of the cell before `end` that is not in `past`, or `nowhere`.
Position last_read_outside(const consistency::ExecutionGraph& graph, consistency::CellId cell, Clock past,
                           Position end);

}  // namespace heddle::search
