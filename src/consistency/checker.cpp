#include "consistency/checker.hpp"

#include <algorithm>

#include "consistency/axioms.hpp"

namespace heddle::consistency {

bool Checker::is_consistent(const ExecutionGraph& graph, std::span<const Precedence> required) {
  graph_ = &graph;
  is_reordered_ = false;
  is_solved_ = !graph.is_an_interleaving() || !required.empty();
  if (graph.is_incoherent()) return false;
  if (!is_solved_) return true;
  solver_.begin(graph);
  is_reordered_ = require_interleaving(graph, solver_);
  if (graph.model() == MemoryModel::c11) require_partial_sc(graph, solver_);
  return solver_.solve(required);
}

std::span<const Turn> Checker::schedule() {
  turns_.clear();
  const auto add = [&](Position position) {
    if (position < graph_->size() && (*graph_)[position].thread != ThreadId::none)
      turns_.push_back({position});
  };
  if (is_reordered_)
    std::ranges::for_each(solver_.sorted_nodes(), add);
  else
    for (Position position = 0; position < graph_->size(); position++) add(position);

  if (is_solved_ && graph_->model() != MemoryModel::sc) {
    rank_writes();
    count_missed_writes();
  }
  return turns_;
}

void Checker::rank_writes() {
  const ExecutionGraph& graph = *graph_;
  ranks_.resize(graph.writes().size());
  if (ranks_so_far_.size() < ranks_.size()) ranks_so_far_.resize(ranks_.size());
  std::uint32_t rank = 0;
  const auto rank_chain = [&](WriteId head) {
    for (WriteId write = head; write != WriteId::none; write = graph[write].next) {
      ranks_[index(write)] = rank;
      rank++;
    }
  };
  for (const Write& write : graph.writes()) {
    if (write.position != nowhere) continue;
    ranks_so_far_[index(write.head)].clear();
    rank_chain(write.head);
  }
  std::ranges::for_each(solver_.chains(), rank_chain);
}

void Checker::count_missed_writes() {
  for (Turn& turn : turns_) {
    const Vertex& vertex = (*graph_)[turn.step];
    if (vertex.cell == CellId::none) continue;
    std::vector<std::uint32_t>& so_far = ranks_so_far_[index(graph_->initial_write_of(vertex.cell))];
    const std::uint32_t rank = ranks_[index(vertex.observed())];
    const auto later = std::ranges::upper_bound(so_far, rank);
    turn.missed = static_cast<std::uint32_t>(so_far.end() - later);
    if (vertex.written != WriteId::none) so_far.insert(later, rank);
  }
}

}  // namespace heddle::consistency
