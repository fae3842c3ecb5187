#include "consistency/order_solver.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <ranges>

#include "support/check.hpp"

namespace heddle::consistency {
namespace {

/// So many chains are followed through the graph at once, each as one bit.
constexpr std::size_t sources_at_once = std::numeric_limits<std::uint64_t>::digits;

}  // namespace

void OrderSolver::begin(const ExecutionGraph& graph) {
  graph_ = &graph;
  edges_.clear();
  last_edge_into_.clear();
  ladders_.clear();
  decided_.clear();
}

OrderSolver::Node OrderSolver::add_nodes(std::uint32_t count) {
  const auto first = static_cast<Node>(last_edge_into_.size());
  last_edge_into_.resize(first + count, no_edge);
  return first;
}

OrderSolver::Ladder OrderSolver::add_ladder() {
  const auto count = static_cast<std::uint32_t>(graph_->writes().size());
  const Ladder ladder{add_nodes(2 * count)};
  for (std::uint32_t number = 0; number < count; number++) {
    const WriteId write{number};
    add_edge(ladder.at(write), ladder.after(write));
    const WriteId next = (*graph_)[write].next;
    if (next != WriteId::none) add_edge(ladder.after(write), ladder.at(next));
  }
  ladders_.push_back(ladder);
  return ladder;
}

void OrderSolver::order_chains(Precedence pair) {
  const WriteId tail = graph_->tail_of(pair.earlier);
  const WriteId head = (*graph_)[pair.later].head;
  for (const Ladder ladder : ladders_) add_edge(ladder.after(tail), ladder.at(head));
}

void OrderSolver::remove_edges_from(std::size_t first) {
  while (edges_.size() > first) {
    last_edge_into_[edges_.back().to] = edges_.back().sibling;
    edges_.pop_back();
  }
}

bool OrderSolver::solve(std::span<const Precedence> more) {
  if (ladders_.empty()) add_ladder();
  heads_.clear();
  for (std::uint32_t number = 0; number < graph_->writes().size(); number++) {
    const Write& write = graph_->writes()[number];
    if (write.head != WriteId{number} || write.position == nowhere) continue;
    heads_.push_back(write.head);
    order_chains({graph_->initial_write_of(write.cell), write.head});
  }
  for (const Precedence pair : graph_->precedences()) order_chains(pair);
  for (const Precedence pair : more) {
    const bool is_one_chain = (*graph_)[pair.earlier].head == (*graph_)[pair.later].head;
    if (!is_one_chain) order_chains(pair);
  }

  std::ranges::sort(heads_, {}, [&](WriteId head) { return std::pair((*graph_)[head].cell, head); });
  return try_order_of_heads() || search();
}

/// Fills `sorted_`. False if there is a cycle.
bool OrderSolver::sort() {
  sorted_.clear();
  stack_.clear();
  marks_.assign(last_edge_into_.size(), Mark::unseen);
  for (Node root = 0; root < marks_.size(); root++) {
    if (marks_[root] != Mark::unseen) continue;
    marks_[root] = Mark::open;
    stack_.push_back({root, last_edge_into_[root]});
    while (!stack_.empty()) {
      Visit& visit = stack_.back();
      while (visit.edge != no_edge && marks_[edges_[visit.edge].from] == Mark::done)
        visit.edge = edges_[visit.edge].sibling;
      if (visit.edge == no_edge) {
        marks_[visit.node] = Mark::done;
        sorted_.push_back(visit.node);
        stack_.pop_back();
        continue;
      }
      const Node from = edges_[visit.edge].from;
      if (marks_[from] == Mark::open) return false;
      marks_[from] = Mark::open;
      stack_.push_back({from, last_edge_into_[from]});
    }
  }
  return true;
}

/// Guesses that the chains come in the order of `heads_`. If that fails, sets `suspect_`, where there is one.
bool OrderSolver::try_order_of_heads() {
  const std::size_t first_guess = edges_.size();
  guessed_.clear();
  for (std::size_t i = 1; i < heads_.size(); i++) {
    if ((*graph_)[heads_[i - 1]].cell != (*graph_)[heads_[i]].cell) continue;
    guessed_.push_back({heads_[i - 1], heads_[i]});
    order_chains(guessed_.back());
  }
  if (sort()) return true;

  suspect_ = {WriteId::none, WriteId::none};
  const Node start_of_cycle = edges_[stack_.back().edge].from;
  for (const Visit& visit : std::views::reverse(stack_)) {
    if (visit.edge >= first_guess) {
      const Precedence pair = guessed_[(visit.edge - first_guess) / ladders_.size()];
      const auto is_pair = [&](Precedence each) {
        return each.earlier == pair.earlier && each.later == pair.later;
      };
      if (std::ranges::none_of(decided_, is_pair)) suspect_ = pair;
    }
    if (visit.node == start_of_cycle) break;
  }
  remove_edges_from(first_guess);
  return false;
}

/// Where it fails, it leaves the edges that it has added.
bool OrderSolver::search() {
  while (sort()) {
    places_.resize(sorted_.size());
    for (std::uint32_t place = 0; place < sorted_.size(); place++) places_[sorted_[place]] = place;
    std::ranges::sort(heads_, {}, [&](WriteId head) {
      return std::pair((*graph_)[head].cell, places_[ladders_.front().at(head)]);
    });
    std::swap(partial_order_, sorted_);
    if (try_order_of_heads()) return true;
    if (infer()) continue;

    // The edges without the guess have no cycle, so the cycle has a pair that is open.
    const Precedence pair = suspect_;
    HEDDLE_CHECK(pair.earlier != WriteId::none);
    const std::size_t edges = edges_.size();
    const std::size_t decisions = decided_.size();
    decided_.push_back({pair.later, pair.earlier});
    order_chains(decided_.back());
    if (search()) return true;
    remove_edges_from(edges);
    decided_.resize(decisions);
    decided_.push_back(pair);
    order_chains(pair);
  }
  return false;
}

/// Orders each pair that `heads_` has in an order that would close a cycle. False if there is none.
bool OrderSolver::infer() {
  inferred_.clear();
  for (std::size_t first = 0; first < heads_.size(); first += sources_at_once) {
    const auto sources = std::span(heads_).subspan(first, std::min(sources_at_once, heads_.size() - first));
    for (const Ladder ladder : ladders_)
      if (infer_along(ladder, sources, first)) break;
  }
  for (const Precedence pair : inferred_) order_chains(pair);
  return !inferred_.empty();
}

bool OrderSolver::infer_along(Ladder ladder, std::span<const WriteId> sources, std::size_t first_source) {
  reached_by_.assign(last_edge_into_.size(), 0);
  for (std::size_t bit = 0; bit < sources.size(); bit++)
    reached_by_[ladder.at(sources[bit])] = std::uint64_t{1} << bit;
  for (const Node node : partial_order_)
    for (std::uint32_t edge = last_edge_into_[node]; edge != no_edge; edge = edges_[edge].sibling)
      reached_by_[node] |= reached_by_[edges_[edge].from];

  const std::size_t known = inferred_.size();
  for (std::size_t number = 0; number < first_source + sources.size(); number++) {
    const WriteId head = heads_[number];
    std::uint64_t bits = reached_by_[ladder.after((*graph_)[head].tail)];
    for (; bits != 0; bits &= bits - 1) {
      const std::size_t bit = std::countr_zero(bits);
      const bool is_guessed_later = first_source + bit > number;
      if (is_guessed_later && (*graph_)[sources[bit]].cell == (*graph_)[head].cell)
        inferred_.push_back({sources[bit], head});
    }
  }
  return inferred_.size() > known;
}

}  // namespace heddle::consistency
