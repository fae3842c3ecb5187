#include "search/guided/route.hpp"

#include <algorithm>
#include <ranges>

namespace heddle::search::guided {
namespace {

constexpr Rank tier = 1 << 16;
constexpr std::size_t max_remembered = 512;

class Ranker {
 public:
  Ranker(FlowGraph& graph, const std::vector<Location>& trace)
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
  bool assign(SiteId block, Rank rank) {
    if ((*this)[block] != hopeless) return false;
    ranks_[index(block)] = rank;
    ranked_.push_back(block);
    return true;
  }

  /// A thread that is inside a callee which it chose itself is ranked there. One that is in a library may
  /// have the call or the new thread still to come.
  void leave_through(const Call& call) {
    const bool is_own = call.way <= Call::Way::indirect && call.from.site != SiteId::none;
    last_before_leaving_.try_emplace(call.from.block, index(call.from.site) - (is_own ? 1 : 0));
  }

  void rank_trace(const std::vector<Location>& trace) {
    last_before_leaving_[trace.back().spot.block] = index(trace.back().spot.site);
    std::vector<SiteId> waypoints;
    for (const Location& location : std::views::reverse(trace)) {
      if (location.call != nullptr) leave_through(*location.call);
      if (assign(location.spot.block, waypoints.size() * tier)) waypoints.push_back(location.spot.block);
    }
    for (const SiteId waypoint : waypoints) {
      std::size_t done = ranked_.size();
      for (spread_from(waypoint); done < ranked_.size(); done++) spread_from(ranked_[done]);
    }
    off_trace_ = waypoints.size() * tier;
  }

  void spread_from(SiteId block) {
    for (const SiteId before : graph_.predecessors(block)) assign(before, (*this)[block] + 1);
  }

  void rank_other_calls() {
    for (std::size_t done = 0; done < ranked_.size();) {
      const SiteId block = ranked_[done++];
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

std::optional<Fork> fork_at(SiteId branch, const FlowGraph& graph, const Ranker& ranks) {
  const std::vector<SiteId>& sides = graph.map()[branch].successors;
  Fork fork{.decision = branch,
            .wanted = std::ranges::min(sides, {}, [&](SiteId side) { return ranks[side]; })};
  fork.rank = ranks[fork.wanted];
  for (const SiteId side : sides)
    if (ranks[side] > fork.rank) fork.wrong.push_back(side);
  for (const Fact* fact : graph.facts_of(fork.wanted))
    if (fact->kind == Fact::Kind::side) fork.condition = fact;
  return fork.wrong.empty() ? std::nullopt : std::optional(fork);
}

std::vector<Fork> forks_along(const std::vector<Location>& trace, const AbstractSystem& system,
                              const FlowGraph& graph, const Ranker& ranks) {
  std::vector<Fork> forks;
  std::unordered_set<SiteId> branches;
  for (const Location& location : trace) {
    if (const Call* call = location.call; call != nullptr && call->way != Call::Way::direct) {
      const SiteId entry = graph.function(call->callee).entry;
      if (call->way != Call::Way::new_thread && call->from.site != SiteId::none)
        forks.push_back(
            {call->from.site, entry, {call->from.block}, ranks[entry], call->dispatch, call->callee});
    }
    if (location.role != Location::Role::entry) continue;
    for (const SiteId block : graph.blocks_of(graph.function_of(location.spot.block))) {
      if (!system.has_side(block) || !branches.insert(graph.branch_to(block)).second) continue;
      if (std::optional<Fork> fork = fork_at(graph.branch_to(block), graph, ranks))
        forks.push_back(std::move(*fork));
    }
  }
  return forks;
}

}  // namespace

const AbstractSystem& Routes::system_for(Spot target) {
  if (systems_.size() >= max_remembered && !systems_.contains(target)) systems_.clear();
  return systems_.try_emplace(target, analyses_, target).first->second;
}

std::shared_ptr<const Route> Routes::to(Spot target, std::size_t chain) {
  if (const auto known = routes_.find({target, chain}); known != routes_.end()) return known->second;
  if (routes_.size() >= max_remembered) routes_.clear();
  const AbstractSystem& system = system_for(target);
  Route route{.trace = system.trace_along(system.chains()[chain % system.chains().size()])};
  const Ranker ranks(analyses_.graph, route.trace);
  route.table = ranks.table();
  route.forks = forks_along(route.trace, system, analyses_.graph, ranks);
  return routes_[{target, chain}] = std::make_shared<const Route>(std::move(route));
}

}  // namespace heddle::search::guided
