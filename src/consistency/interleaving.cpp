#include <optional>

#include "consistency/axioms.hpp"

namespace heddle::consistency {
namespace {

bool has_interleaved_step(const ExecutionGraph& graph) {
  for (Position step = 0; step < graph.size(); step++)
    if (graph[step].is_interleaved) return true;
  return false;
}

}  // namespace

bool require_interleaving(const ExecutionGraph& graph, OrderSolver& solver) {
  if (!has_interleaved_step(graph)) return false;
  solver.add_nodes(graph.size());
  // An interleaved step runs before each later write, and an interleaved write after each earlier one.
  const OrderSolver::Ladder to_later_writes = solver.add_ladder();
  std::optional<OrderSolver::Ladder> from_earlier_writes;
  if (graph.model() != MemoryModel::sc) from_earlier_writes = solver.add_ladder();

  for (Position step = 0; step < graph.size(); step++) {
    const Vertex& vertex = graph[step];
    if (vertex.is_interleaved) solver.add_edge(step, to_later_writes.after(vertex.observed()));
    if (vertex.written != WriteId::none) solver.add_edge(to_later_writes.at(vertex.written), step);
    if (vertex.written != WriteId::none && from_earlier_writes) {
      solver.add_edge(step, from_earlier_writes->after(vertex.written));
      if (vertex.is_interleaved) solver.add_edge(from_earlier_writes->at(vertex.written), step);
    }
    const Position source = vertex.read != WriteId::none ? graph[vertex.read].position : nowhere;
    if (source != nowhere) solver.add_edge(source, step);
    if (vertex.previous != nowhere) solver.add_edge(vertex.previous, step);
  }
  for (const Dependency dependency : graph.dependencies())
    solver.add_edge(dependency.earlier, dependency.later);
  return true;
}

}  // namespace heddle::consistency
