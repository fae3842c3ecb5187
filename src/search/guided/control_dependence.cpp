#include "search/guided/control_dependence.hpp"

#include <ranges>

namespace heddle::search::guided {
namespace {

using Node = std::uint32_t;
using Edges = std::vector<std::vector<Node>>;

constexpr Node no_node = UINT32_MAX;

/// Appends, in postorder, the nodes that `root` leads to and that are not yet seen.
void walk(const Edges& forward, Node root, std::vector<bool>& seen, std::vector<Node>& order) {
  std::vector<std::pair<Node, std::size_t>> stack = {{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    auto& [node, done] = stack.back();
    if (done == forward[node].size()) {
      order.push_back(node);
      stack.pop_back();
      continue;
    }
    const Node next = forward[node][done];
    done++;
    if (seen[next]) continue;
    seen[next] = true;
    stack.emplace_back(next, 0);
  }
}

/// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". The root must lead to every node.
std::vector<Node> immediate_dominators(const Edges& forward, const Edges& backward, Node root) {
  std::vector<bool> seen(forward.size());
  std::vector<Node> order;
  walk(forward, root, seen, order);
  std::vector<std::size_t> position(forward.size());
  for (std::size_t i = 0; i < order.size(); i++) position[order[i]] = i;

  std::vector<Node> dominator(forward.size(), no_node);
  dominator[root] = root;
  const auto common = [&](Node a, Node b) {
    while (a != b) {
      Node& deeper = position[a] < position[b] ? a : b;
      deeper = dominator[deeper];
    }
    return a;
  };
  order.pop_back();
  bool changed = true;
  while (changed) {
    changed = false;
    for (const Node node : std::views::reverse(order)) {
      Node best = no_node;
      for (const Node before : backward[node])
        if (dominator[before] != no_node) best = best == no_node ? before : common(best, before);
      changed = changed || dominator[node] != best;
      dominator[node] = best;
    }
  }
  return dominator;
}

/// Adds one node that all others lead to, even those of an endless loop.
Node add_exit(Edges& forward, Edges& backward) {
  const auto exit = static_cast<Node>(forward.size());
  forward.emplace_back();
  backward.emplace_back();
  std::vector<bool> seen(forward.size());
  std::vector<Node> order;
  for (const bool endless : {false, true}) {
    for (const Node node : std::views::iota(Node{0}, exit) | std::views::reverse) {
      if (seen[node] || (!endless && !forward[node].empty())) continue;
      walk(backward, node, seen, order);
      forward[node].push_back(exit);
      backward[exit].push_back(node);
    }
  }
  return exit;
}

}  // namespace

std::span<const ControlDependence::Edge> ControlDependence::controllers_of(SiteId block) {
  if (!controllers_.contains(block) && graph_.function_of(block) != FunctionId::none)
    analyse(graph_.function_of(block));
  return controllers_[block];
}

void ControlDependence::analyse(FunctionId function) {
  const std::span<const SiteId> blocks = graph_.blocks_of(function);
  std::unordered_map<SiteId, Node> nodes;
  for (const SiteId block : blocks) nodes.emplace(block, nodes.size());
  Edges forward(blocks.size());
  Edges backward(blocks.size());
  for (Node node = 0; node < blocks.size(); node++) {
    for (const SiteId next : graph_.map()[blocks[node]].successors) {
      if (!nodes.contains(next)) continue;
      forward[node].push_back(nodes[next]);
      backward[nodes[next]].push_back(node);
    }
  }

  // Blocks are listed breadth first, so each comes after its dominator.
  const std::vector<Node> dominator = immediate_dominators(forward, backward, 0);
  std::vector<SiteId> nearest_side(blocks.size(), SiteId::none);
  for (Node node = 0; node < blocks.size(); node++) {
    const bool is_side = graph_.branch_to(blocks[node]) != SiteId::none;
    const SiteId side = is_side ? blocks[node] : nearest_side[dominator[node]];
    nearest_side[node] = side;
    std::vector<Edge>& controllers = controllers_[blocks[node]];
    if (side != SiteId::none) controllers.push_back({graph_.map()[graph_.branch_to(side)].block, side});
  }

  const Node exit = add_exit(forward, backward);
  const Edges& reversed_forward = backward;
  const Edges& reversed_backward = forward;
  const std::vector<Node> post_dominator = immediate_dominators(reversed_forward, reversed_backward, exit);
  for (Node from = 0; from < exit; from++)
    for (const Node to : forward[from])
      for (Node node = to; node != post_dominator[from] && node != exit; node = post_dominator[node])
        controllers_[blocks[node]].push_back({blocks[from], blocks[to]});
}

}  // namespace heddle::search::guided
