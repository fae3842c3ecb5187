#include "search/guided/ranked_trace.hpp"

#include <algorithm>
#include <ranges>

namespace heddle::search::guided {
namespace {

constexpr std::size_t max_remembered = 512;

class Ranker {
 public:
  Ranker(FlowGraph& graph, const std::vector<AbstractLocation>& trace)
      : graph_(graph), ranks_(graph.map().sites.size(), hopeless) {
    rank_trace(trace);
    rank_other_calls();
    for (const SiteId block : ranked_) rank_sites_of(block);
  }

  /// At the start of a block, or at another site.
  [[nodiscard]] Rank operator[](SiteId site) const { return ranks_[index(site)]; }

  [[nodiscard]] std::vector<Stretch> table() const {
    std::vector<Stretch> stretches(1);
    for (std::uint32_t site = 1; site < ranks_.size(); site++)
      if (ranks_[site] != stretches.back().rank) stretches.push_back({SiteId{site}, ranks_[site]});
    return stretches;
  }

 private:
  /// False if the block already has a rank.
  bool assign(SiteId block, Rank rank) {
    if ((*this)[block] != hopeless) return false;
    ranks_[index(block)] = rank;
    ranked_.push_back(block);
    return true;
  }

  /// A thread inside a callee that it called itself is ranked by its place in the callee. A thread inside a
  /// library may have the call or the new thread still to come.
  void leave_through(const Call& call) {
    const bool is_own = call.way <= Call::Way::indirect && call.from.site != SiteId::none;
    last_before_leaving_.try_emplace(call.from.block, index(call.from.site) - (is_own ? 1 : 0));
  }

  void rank_trace(const std::vector<AbstractLocation>& trace) {
    last_before_leaving_[trace.back().place.block] = index(trace.back().place.site);
    std::vector<SiteId> waypoints;
    for (const AbstractLocation& location : std::views::reverse(trace)) {
      if (location.call != nullptr) leave_through(*location.call);
      if (assign(location.place.block, waypoints.size() * rank_tier))
        waypoints.push_back(location.place.block);
    }
    for (const SiteId waypoint : waypoints) {
      std::size_t done = ranked_.size();
      spread_from(waypoint);
      for (; done < ranked_.size(); done++) spread_from(ranked_[done]);
    }
    off_trace_ = waypoints.size() * rank_tier;
  }

  void spread_from(SiteId block) {
    for (const SiteId before : graph_.predecessors(block)) assign(before, (*this)[block] + 1);
  }

  void rank_other_calls() {
    // The list grows as it is read.
    for (std::size_t done = 0; done < ranked_.size(); done++) {
      const SiteId block = ranked_[done];
      spread_from(block);
      const FunctionId function = graph_.function_of(block);
      if (graph_.function(function).entry != block) continue;
      for (const Call& call : graph_.calls_to(function))
        if (assign(call.from.block, std::max((*this)[block], off_trace_) + 1)) leave_through(call);
    }
  }

  void rank_sites_of(SiteId block) {
    Rank after = hopeless;
    for (const SiteId next : graph_.map()[block].successors)
      if ((*this)[next] != hopeless) after = std::min(after, (*this)[next] + 1);
    const auto way_out = last_before_leaving_.find(block);
    for (const SiteId site : graph_.sites_of(block)) {
      const bool is_past = way_out != last_before_leaving_.end() && index(site) > way_out->second;
      ranks_[index(site)] = is_past ? after : (*this)[block];
    }
  }

  FlowGraph& graph_;
  std::vector<Rank> ranks_;
  std::vector<SiteId> ranked_;
  /// For a block that has the target or a call towards it, the last site from which that is still ahead.
  std::unordered_map<SiteId, std::uint32_t> last_before_leaving_;
  Rank off_trace_ = 0;
};

std::optional<BranchPoint> branch_point_at(SiteId decision, const FlowGraph& graph, const Ranker& ranks) {
  const std::vector<SiteId>& sides = graph.map()[decision].successors;
  BranchPoint branch{.decision = decision,
                     .wanted = std::ranges::min(sides, {}, [&](SiteId side) { return ranks[side]; })};
  branch.rank = ranks[branch.wanted];
  for (const SiteId side : sides)
    if (ranks[side] > branch.rank) branch.wrong.push_back(side);
  for (const Fact* fact : graph.facts_of(branch.wanted))
    if (fact->kind == Fact::Kind::side) branch.condition = fact;
  return branch.wrong.empty() ? std::nullopt : std::optional(branch);
}

std::vector<BranchPoint> branch_points_along(const std::vector<AbstractLocation>& trace,
                                             const AbstractSystem& system, const FlowGraph& graph,
                                             const Ranker& ranks) {
  std::vector<BranchPoint> branches;
  std::unordered_set<SiteId> seen;
  for (const AbstractLocation& location : trace) {
    if (const Call* call = location.call; call != nullptr && call->way != Call::Way::direct) {
      const SiteId entry = graph.function(call->callee).entry;
      if (call->way != Call::Way::new_thread && call->from.site != SiteId::none)
        branches.push_back(
            {call->from.site, entry, {call->from.block}, ranks[entry], call->dispatch, call->callee});
    }
    if (location.role != AbstractLocation::Role::entry) continue;
    for (const SiteId block : graph.blocks_of(graph.function_of(location.place.block))) {
      if (!system.has_side(block) || !seen.insert(graph.branch_to(block)).second) continue;
      if (std::optional<BranchPoint> branch = branch_point_at(graph.branch_to(block), graph, ranks))
        branches.push_back(std::move(*branch));
    }
  }
  return branches;
}

}  // namespace

const AbstractSystem& TraceCache::system_for(Location target) {
  if (systems_.size() >= max_remembered && !systems_.contains(target)) systems_.clear();
  return systems_.try_emplace(target, analyses_, target).first->second;
}

std::shared_ptr<const RankedTrace> TraceCache::to(Location target, std::size_t chain) {
  if (const auto known = traces_.find({target, chain}); known != traces_.end()) return known->second;
  if (traces_.size() >= max_remembered) traces_.clear();
  const AbstractSystem& system = system_for(target);
  RankedTrace ranked{.locations = system.trace_along(system.chains()[chain % system.chains().size()])};
  const Ranker ranks(analyses_.graph, ranked.locations);
  ranked.table = ranks.table();
  ranked.branches = branch_points_along(ranked.locations, system, analyses_.graph, ranks);
  auto result = std::make_shared<const RankedTrace>(std::move(ranked));
  traces_[{target, chain}] = result;
  return result;
}

}  // namespace heddle::search::guided
