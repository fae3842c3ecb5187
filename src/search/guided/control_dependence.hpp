#pragma once

#include "search/guided/flow_graph.hpp"

namespace heddle::search::guided {

/// Which branches decide whether a block runs, within its function. A function is analysed when one of its
/// blocks is first asked about.
///
/// Besides the usual dependence by post-dominators, a block depends on the nearest side that dominates it.
/// That makes what follows `while (!ready) wait();` depend on the loop's exit, which other threads decide.
class ControlDependence {
 public:
  explicit ControlDependence(const FlowGraph& graph) : graph_(graph) {}

  struct Edge {
    SiteId from;
    SiteId to;
  };

  /// The edges of the flow graph on which the block depends directly.
  std::span<const Edge> controllers_of(SiteId block);

 private:
  void analyse(FunctionId function);

  const FlowGraph& graph_;
  std::unordered_map<SiteId, std::vector<Edge>> controllers_;
};

}  // namespace heddle::search::guided
