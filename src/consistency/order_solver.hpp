#pragma once

#include <span>
#include <vector>

#include "consistency/execution_graph.hpp"

namespace heddle::consistency {

/// Looks for a modification order that keeps a directed graph acyclic. It knows no memory model: each model
/// states its axioms as such a graph.
///
/// The edges that depend on the order run along *ladders*. A ladder has two nodes for each write, `at` and
/// `after`, and a path leads from `after(a)` to `at(b)` just if `a` precedes `b`. So "from a read to each
/// write that it misses" is one edge into `after` its source, and one out of `at` each write.
///
/// The problem is NP-complete, but a guess mostly works. Where it does not, the solver infers the pairs whose
/// other order would close a cycle, and tries both orders of a pair only when nothing more follows (as in
/// Abdulla et al., OOPSLA 2019).
class OrderSolver {
 public:
  using Node = std::uint32_t;

  struct Ladder {
    Node first = 0;

    [[nodiscard]] Node at(WriteId write) const { return first + 2 * index(write); }
    [[nodiscard]] Node after(WriteId write) const { return at(write) + 1; }
  };

  /// Starts with no nodes. The graph must outlast `solve`.
  void begin(const ExecutionGraph& graph);
  /// Returns the first of them.
  Node add_nodes(std::uint32_t count);
  Ladder add_ladder();
  void add_edge(Node from, Node to) {
    edges_.push_back({from, to, last_edge_into_[to]});
    last_edge_into_[to] = static_cast<std::uint32_t>(edges_.size() - 1);
  }

  /// Whether some order has these precedences and the graph's own. Call it once, after all edges are added.
  bool solve(std::span<const Precedence> more);

  /// After `solve`: the nodes in a topological order, as near to the order of their numbers as may be.
  [[nodiscard]] std::span<const Node> sorted_nodes() const { return sorted_; }
  /// After `solve`: the first writes of all chains but the initial ones, by cell and in the order that was
  /// found.
  [[nodiscard]] std::span<const WriteId> chains() const { return heads_; }

 private:
  static constexpr std::uint32_t no_edge = UINT32_MAX;

  struct Edge {
    Node from;
    Node to;
    /// The one before it with the same `to`.
    std::uint32_t sibling;
  };

  /// A node of the depth-first search, and the edge into it that the search is following backward.
  struct Visit {
    Node node;
    std::uint32_t edge;
  };

  enum class Mark : std::uint8_t { unseen, open, done };

  void order_chains(Precedence pair);
  void remove_edges_from(std::size_t first);
  bool sort();
  bool try_order_of_heads();
  bool search();
  bool infer();
  bool infer_along(Ladder ladder, std::span<const WriteId> sources, std::size_t first_source);

  const ExecutionGraph* graph_ = nullptr;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> last_edge_into_;
  std::vector<Ladder> ladders_;
  std::vector<WriteId> heads_;
  /// The pairs that the search has settled by trying both orders.
  std::vector<Precedence> decided_;
  /// Of a guess that failed: one of its pairs on a cycle, which is not in `decided_`.
  Precedence suspect_ = {};

  std::vector<Node> sorted_;
  std::vector<Mark> marks_;
  /// After a sort that failed, its end is a cycle.
  std::vector<Visit> stack_;

  // Scratch space, kept to save allocations.
  std::vector<Precedence> guessed_;
  std::vector<Precedence> inferred_;
  std::vector<Node> partial_order_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint64_t> reached_by_;
};

}  // namespace heddle::consistency
