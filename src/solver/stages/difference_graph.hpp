#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace heddle::solver {

/// Constraints of the form `to >= from + weight` over integers, together with a solution of them.
///
/// Adding a constraint repairs the solution by raising only what must rise. If that comes round to the new
/// edge's own start, the edges on the way contradict each other (Cotton and Maler, SAT 2006). Taking a
/// constraint away needs no repair.
class DifferenceGraph {
 public:
  using Number = __int128;
  using Vertex = std::uint32_t;
  /// The caller's name for why an edge is there.
  using Reason = std::uint32_t;

  static constexpr Vertex zero = 0;
  static constexpr Reason no_reason = UINT32_MAX;

  struct Edge {
    Vertex from = zero;
    Vertex to = zero;
    Number weight = 0;
    Reason reason = no_reason;
  };

  void clear();
  /// Adds an unknown that ranges from 0 to `max`.
  Vertex add_vertex(Number value, Number max);
  [[nodiscard]] Number operator[](Vertex vertex) const { return vertices_[vertex].value; }
  [[nodiscard]] bool holds(const Edge& edge) const {
    return (*this)[edge.to] >= (*this)[edge.from] + edge.weight;
  }

  /// If the edge contradicts the others, adds the reasons of a cycle to `conflict` and changes nothing.
  bool add(const Edge& edge, std::vector<Reason>& conflict);
  [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }
  void remove_edges_after(std::size_t count);

 private:
  using EdgeIndex = std::uint32_t;
  static constexpr EdgeIndex no_edge = UINT32_MAX;

  enum Direction : std::uint8_t { up, down };

  struct VertexState {
    Number value = 0;
    /// Heads of the lists of edges that leave it (`up`) and that enter it (`down`).
    EdgeIndex first[2] = {no_edge, no_edge};
    EdgeIndex moved_by = no_edge;
  };

  struct LinkedEdge : Edge {
    EdgeIndex next[2] = {no_edge, no_edge};
  };

  void explain_cycle(const Edge& closing, std::vector<Reason>& conflict) const;
  void link(const Edge& edge);
  /// Moves `start` to `value`, and the others along as far as they must. Returns false once `fixed` has
  /// moved.
  bool push(Direction direction, Vertex start, Number value, Vertex fixed);
  void undo_push();

  std::vector<VertexState> vertices_;
  std::vector<LinkedEdge> edges_;
  /// Each move of the last push, with the value before it. It is also the queue of that push.
  std::vector<std::pair<Vertex, Number>> moves_;
};

}  // namespace heddle::solver
