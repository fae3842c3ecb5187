#include "search/guided/narration.hpp"

#include <algorithm>

namespace heddle::search::guided {
namespace {

std::string line_number(SiteId site, const ProgramMap& map) {
  const SourceLine* line = map.line_of(site);
  return "line " + std::to_string(line != nullptr ? line->line : 0);
}

/// Such as "go to line 12".
std::string taking(SiteId side, const FlowGraph& graph) {
  const ProgramMap& map = graph.map();
  const SiteId branch = graph.branch_to(side);
  if (line_number(side, map) != line_number(branch, map) || map[branch].successors.size() != 2)
    return "go to " + line_number(side, map);
  return side == map[branch].successors.front() ? "take the true side" : "take the false side";
}

std::string describe(const Call& call, const FlowGraph& graph) {
  const std::string& callee = graph.function(call.callee).name;
  switch (call.way) {
    case Call::Way::direct: return "call " + callee;
    case Call::Way::indirect: return "call " + callee + " indirectly";
    case Call::Way::through_library: return "call " + callee + " through a library";
    default: return "start a thread in " + callee;
  }
}

std::string describe(const Leg& leg) {
  const std::string times = leg.rounds > 1 ? ", " + std::to_string(leg.rounds) + " times" : "";
  switch (leg.purpose) {
    case Leg::Purpose::target: return "target" + times;
    case Leg::Purpose::definition: return "definition" + times;
    case Leg::Purpose::wake_up: return "wake a thread";
    case Leg::Purpose::release: return "release the lock";
    default: return "get this far" + times + ", and let others run";
  }
}

std::string describe(const Location& location, const Leg& leg, const FlowGraph& graph) {
  switch (location.role) {
    case Location::Role::entry: return "from " + graph.function(graph.function_of(location.spot.block)).name;
    case Location::Role::call: return describe(*location.call, graph);
    case Location::Role::side: return taking(location.spot.block, graph);
    case Location::Role::definition: return "definition";
    case Location::Role::lock: return "lock";
    case Location::Role::unlock: return "unlock";
    default: return describe(leg);
  }
}

Waypoint describe_obstacle(const Record& best, const FlowGraph& graph) {
  const SourceLine& place = graph.map().lines[graph.spot_of(best.decision).line];
  if (graph.branch_to(best.wanted) == best.decision)
    return {"this branch did not " + taking(best.wanted, graph), place};
  return {"this call did not lead to " + graph.function(graph.function_of(best.wanted)).name, place};
}

/// The call before an entry says it all, as does a branch for a definition on its own line. A release goes on
/// from its definition.
bool goes_without_saying(const std::vector<Location>& trace, std::size_t position, const Leg& leg,
                         const ProgramMap& map) {
  if (position + 1 == trace.size()) return false;
  const auto line_at = [&](std::size_t at) { return map.lines[trace[at].spot.line].line; };
  return leg.purpose == Leg::Purpose::release ||
         (trace[position].role == Location::Role::entry && position > 0) ||
         (trace[position].role == Location::Role::definition && line_at(position) == line_at(position + 1));
}

void add_leg(const Leg& leg, Workshop& workshop, TargetStatus& pursuit) {
  const FlowGraph& graph = workshop.analyses.graph;
  const ProgramMap& map = graph.map();
  const std::shared_ptr<const Route> route = workshop.routes.to(leg.spot, leg.chain);
  for (std::size_t position = 0; position < route->trace.size(); position++) {
    const Location& location = route->trace[position];
    if (!goes_without_saying(route->trace, position, leg, map))
      pursuit.trace.push_back({describe(location, leg, graph), map.lines[location.spot.line]});
  }
  if (leg.purpose != Leg::Purpose::target)
    pursuit.refinements.push_back(
        {describe(leg) + ", for " + line_number(leg.cause, map), map.lines[leg.spot.line]});
}

}  // namespace

TargetStatus narrate(const Goal& goal, const Record& best, Workshop& workshop) {
  TargetStatus pursuit{
      .title = goal.title,
      .kind = goal.kind,
      .is_given = goal.is_given,
      .state = best.remoteness <= Record::reached ? TargetStatus::State::reached : TargetStatus::State::not_reached,
      .remoteness = best.remoteness};
  // Threads that were at the targets one after the other have not reached them.
  if (goal.kind == FindingKind::target && best.remoteness != Record::met)
    pursuit.state = TargetStatus::State::not_reached;
  for (const std::vector<Spot>& spots : goal.places)
    pursuit.places.push_back(workshop.analyses.map.lines[spots.front().line]);
  if (best.decision != SiteId::none) pursuit.obstacle = describe_obstacle(best, workshop.analyses.graph);
  if (goal.is_given || best.remoteness == Record::met)
    for (const Leg& leg : best.trial.legs) add_leg(leg, workshop, pursuit);
  return pursuit;
}

}  // namespace heddle::search::guided
