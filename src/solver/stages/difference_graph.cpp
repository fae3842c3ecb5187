#include "solver/stages/difference_graph.hpp"

#include "support/check.hpp"

namespace heddle::solver {

void DifferenceGraph::clear() {
  vertices_.assign(1, {});
  edges_.clear();
}

DifferenceGraph::Vertex DifferenceGraph::add_vertex(Number value, Number max) {
  const Vertex vertex = vertices_.size();
  vertices_.push_back({value});
  link({zero, vertex, 0});
  link({vertex, zero, -max});
  return vertex;
}

void DifferenceGraph::link(const Edge& edge) {
  const EdgeIndex id = edges_.size();
  EdgeIndex& first_leaving = vertices_[edge.from].first[up];
  EdgeIndex& first_entering = vertices_[edge.to].first[down];
  edges_.push_back({edge, {first_leaving, first_entering}});
  first_leaving = id;
  first_entering = id;
}

void DifferenceGraph::remove_edges_after(std::size_t count) {
  while (edges_.size() > count) {
    const LinkedEdge& edge = edges_.back();
    vertices_[edge.from].first[up] = edge.next[up];
    vertices_[edge.to].first[down] = edge.next[down];
    edges_.pop_back();
  }
}

void DifferenceGraph::explain_cycle(const Edge& closing, std::vector<Reason>& conflict) const {
  conflict.push_back(closing.reason);
  for (Vertex vertex = closing.from; vertex != closing.to;) {
    const Edge& before = edges_[vertices_[vertex].moved_by];
    conflict.push_back(before.reason);
    vertex = before.from;
  }
}

bool DifferenceGraph::add(const Edge& edge, std::vector<Reason>& conflict) {
  if (!holds(edge)) {
    const bool is_repaired = push(up, edge.to, (*this)[edge.from] + edge.weight, edge.from);
    if (!is_repaired) {
      explain_cycle(edge, conflict);
      undo_push();
      return false;
    }
  }
  if ((*this)[zero] != 0) {
    // Something met its upper bound. Counting from the new zero would change every value, so lower the
    // edge's start by the excess and raise its end again.
    const Number start = (*this)[edge.from] - (*this)[zero];
    undo_push();
    const bool is_lowered = push(down, edge.from, start, zero);
    HEDDLE_CHECK(is_lowered);
    if (!holds(edge)) {
      const bool is_raised = push(up, edge.to, start + edge.weight, zero);
      HEDDLE_CHECK(is_raised);
    }
  }
  link(edge);
  return true;
}

bool DifferenceGraph::push(Direction direction, Vertex start, Number value, Vertex fixed) {
  const auto move = [&](Vertex vertex, Number new_value, EdgeIndex cause) {
    VertexState& state = vertices_[vertex];
    moves_.emplace_back(vertex, state.value);
    state.value = new_value;
    state.moved_by = cause;
  };
  moves_.clear();
  move(start, value, no_edge);
  if (start == fixed) return false;
  for (std::size_t next = 0; next < moves_.size(); ++next) {
    const Vertex moved = moves_[next].first;
    for (EdgeIndex id = vertices_[moved].first[direction]; id != no_edge; id = edges_[id].next[direction]) {
      const Edge& edge = edges_[id];
      if (holds(edge)) continue;
      const Vertex neighbour = direction == up ? edge.to : edge.from;
      const Number distance = direction == up ? edge.weight : -edge.weight;
      move(neighbour, (*this)[moved] + distance, id);
      if (neighbour == fixed) return false;
    }
  }
  return true;
}

void DifferenceGraph::undo_push() {
  while (!moves_.empty()) {
    const auto [vertex, old_value] = moves_.back();
    vertices_[vertex].value = old_value;
    moves_.pop_back();
  }
}

}  // namespace heddle::solver
