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
  edges_.push_back({edge,
                    {std::exchange(vertices_[edge.from].first[up], id),
                     std::exchange(vertices_[edge.to].first[down], id)}});
}

void DifferenceGraph::remove_edges_after(std::size_t count) {
  for (; edges_.size() > count; edges_.pop_back()) {
    const LinkedEdge& edge = edges_.back();
    vertices_[edge.from].first[up] = edge.next[up];
    vertices_[edge.to].first[down] = edge.next[down];
  }
}

bool DifferenceGraph::add(const Edge& edge, std::vector<Reason>& conflict) {
  if (!holds(edge) && !push(up, edge.to, (*this)[edge.from] + edge.weight, edge.from)) {
    conflict.push_back(edge.reason);
    for (Vertex vertex = edge.from; vertex != edge.to;) {
      const Edge& before = edges_[vertices_[vertex].moved_by];
      conflict.push_back(before.reason);
      vertex = before.from;
    }
    undo_push();
    return false;
  }
  if ((*this)[zero] != 0) {
    // Something met its upper bound. Counting from the new zero would change every value, so lower the
    // edge's start by the excess and raise its end again.
    const Number start = (*this)[edge.from] - (*this)[zero];
    undo_push();
    HEDDLE_CHECK(push(down, edge.from, start, zero));
    HEDDLE_CHECK(holds(edge) || push(up, edge.to, start + edge.weight, zero));
  }
  link(edge);
  return true;
}

bool DifferenceGraph::push(Direction direction, Vertex start, Number value, Vertex fixed) {
  moves_.clear();
  const auto move = [&](Vertex vertex, Number to, EdgeIndex cause) {
    moves_.emplace_back(vertex, std::exchange(vertices_[vertex].value, to));
    vertices_[vertex].moved_by = cause;
    return vertex != fixed;
  };
  if (!move(start, value, no_edge)) return false;
  for (std::size_t next = 0; next < moves_.size(); ++next) {
    for (EdgeIndex id = vertices_[moves_[next].first].first[direction]; id != no_edge;
         id = edges_[id].next[direction]) {
      const Edge& edge = edges_[id];
      if (holds(edge)) continue;
      const bool may_move = direction == up ? move(edge.to, (*this)[edge.from] + edge.weight, id)
                                            : move(edge.from, (*this)[edge.to] - edge.weight, id);
      if (!may_move) return false;
    }
  }
  return true;
}

void DifferenceGraph::undo_push() {
  for (; !moves_.empty(); moves_.pop_back()) vertices_[moves_.back().first].value = moves_.back().second;
}

}  // namespace heddle::solver
