#pragma once

#include <span>
#include <vector>

#include "consistency/order_solver.hpp"

namespace heddle::consistency {

/// A step of a run that realises a graph.
struct Turn {
  Position step = 0;
  /// As `Move::missed`.
  std::uint32_t missed = 0;
};

/// The memory model, as a predicate on graphs.
class Checker {
 public:
  /// Whether the graph's model allows it, with a modification order that has the `required` precedences.
  bool is_consistent(const ExecutionGraph& graph, std::span<const Precedence> required = {});
  /// A run of the graph that was last found consistent. The graph must not have changed since.
  std::span<const Turn> schedule();

 private:
  void rank_writes();
  void count_missed_writes();

  const ExecutionGraph* graph_ = nullptr;
  OrderSolver solver_;
  bool is_solved_ = false;
  bool is_reordered_ = false;
  std::vector<Turn> turns_;

  /// By write, its place in its cell's modification order.
  std::vector<std::uint32_t> ranks_;
  /// By a cell's initial write, the ranks of the cell's other writes that have run, in order.
  std::vector<std::vector<std::uint32_t>> ranks_so_far_;
};

}  // namespace heddle::consistency
