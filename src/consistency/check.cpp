#include "consistency/check.hpp"

#include <algorithm>
#include <map>

#include "consistency/checker.hpp"

namespace heddle::consistency {
namespace {

/// The steps that are on no cell keep the order that they had.
ExecutionGraph graph_of(std::span<const Event> events, MemoryModel model) {
  std::size_t threads = 1;
  for (const Event& event : events) threads = std::max<std::size_t>(threads, index(event.thread) + 1);
  ExecutionGraph graph;
  graph.configure(model, threads);

  std::vector<Position> conflicting(threads);
  std::vector<Position> past;
  for (const Event& event : events) {
    const bool conflicts = event.is_step() && !event.has(Event::on_cell) && event.access != Access::none;
    // A thread leaves a barrier only when all have arrived.
    if (conflicts || event.kind == EventKind::resume)
      past = conflicting;
    else
      past.assign(threads, 0);
    if (event.source != EventId::none) {
      Position& end = past[index(events[index(event.source)].thread)];
      end = std::max(end, index(event.source) + 1);
    }
    graph.add(event, past);
    if (conflicts) conflicting[index(event.thread)] = graph.size();
  }
  return graph;
}

std::vector<Precedence> modification_order(const ExecutionGraph& graph, std::span<const Event> events) {
  std::map<CellId, std::vector<WriteId>> orders;
  for (Position step = 0; step < graph.size(); step++) {
    if (graph[step].written == WriteId::none) continue;
    std::vector<WriteId>& order = orders[graph[step].cell];
    order.insert(order.end() - std::min<std::ptrdiff_t>(events[step].missed, std::ssize(order)),
                 graph[step].written);
  }
  std::vector<Precedence> pairs;
  for (const auto& [cell, order] : orders)
    for (std::size_t i = 1; i < order.size(); i++) pairs.push_back({order[i - 1], order[i]});
  return pairs;
}

bool has_stale_step(std::span<const Event> events) {
  return std::ranges::any_of(events, [](const Event& event) { return event.missed != 0; });
}

}  // namespace

bool is_consistent(std::span<const Event> events) {
  if (!has_stale_step(events)) return true;
  const ExecutionGraph graph = graph_of(events, MemoryModel::c11);
  return Checker().is_consistent(graph, modification_order(graph, events));
}

std::optional<std::vector<Move>> interleaving_of(std::span<const Event> events) {
  const ExecutionGraph graph = graph_of(events, MemoryModel::sc);
  Checker checker;
  if (!checker.is_consistent(graph)) return std::nullopt;
  std::vector<Move> moves;
  for (const Turn turn : checker.schedule()) {
    moves.push_back(move_of(events[turn.step]));
    moves.back().missed = 0;
  }
  return moves;
}

}  // namespace heddle::consistency
