#include "search/guided/goal.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "search/guided/lock_analysis.hpp"

namespace heddle::search::guided {
namespace {

Location location_of(const TargetBlock& place, const FlowGraph& graph) {
  const ProgramMap& map = graph.map();
  for (const SiteId site : std::views::reverse(graph.sites_of(place.block)))
    if (const SourceLine* line = map.line_of(site); line != nullptr && line->line == place.line)
      return graph.location_of(site);
  for (const std::uint32_t statement : map[place.block].statements)
    if (map.lines[statement].line == place.line) return graph.location_at(place.block, statement);
  return graph.location_of(place.block);
}

Goal goal_from_user(std::string title, FindingKind kind, const std::vector<TargetBlock>& blocks,
                    const FlowGraph& graph) {
  Goal goal{.title = std::move(title), .kind = kind, .is_given = true};
  if (kind == FindingKind::target) goal.targets = blocks;
  for (const TargetBlock& place : blocks) {
    const FunctionId function = graph.function_of(place.block);
    if (function == FunctionId::none) continue;
    goal.places.resize(std::max<std::size_t>(goal.places.size(), place.target + 1));
    std::vector<Location>& locations = goal.places[place.target];
    // A line is reached with its first block, but a failure may be in any.
    const bool follows_on = !locations.empty() && graph.function_of(locations.back().block) == function;
    if (kind != FindingKind::target || !follows_on) locations.push_back(location_of(place, graph));
  }
  std::erase(goal.places, std::vector<Location>());
  return goal;
}

Goal goal_from_analysis(std::string title, FindingKind kind, const std::vector<const Fact*>& facts,
                        const FlowGraph& graph) {
  Goal goal{.title = std::move(title), .kind = kind};
  for (const Fact* fact : facts) goal.places.push_back({graph.location_of(*fact)});
  return goal;
}

bool fails_an_assertion(const Site& site) {
  return site.kind == SiteKind::call &&
         (site.name == "__assert_fail" || site.name == "__heddle_assert_fail" ||
          site.name == "__heddle_reach_error" || site.name.find("AssertionError") != std::string::npos);
}

void add_assertions(const FlowGraph& graph, std::vector<Goal>& goals) {
  const ProgramMap& map = graph.map();
  // An inline function has a copy in each file, and all are one goal.
  std::map<std::pair<std::string_view, unsigned>, std::size_t> by_line;
  for (std::uint32_t number = 1; number < map.sites.size(); number++) {
    const Site& site = map.sites[number];
    if (!fails_an_assertion(site) || !graph.is_users(graph.function_of(site.block))) continue;
    const Location location = graph.location_of(SiteId{number});
    const SourceLine& line = map.lines[location.line];
    const auto [entry, is_new] = by_line.try_emplace({line.file, line.line}, goals.size());
    if (is_new) goals.push_back({.title = "assertion", .kind = FindingKind::assertion, .places = {{}}});
    goals[entry->second].places.front().push_back(location);
  }
}

}  // namespace

std::vector<Goal> choose_goals(Analyses& analyses, const SearchOptions& options) {
  const FlowGraph& graph = analyses.graph;
  std::vector<Goal> goals;
  if (!options.targets.empty())
    goals.push_back(goal_from_user("target", FindingKind::target, options.targets, graph));
  for (const Warning& warning : options.warnings)
    goals.push_back(goal_from_user(warning.title, warning.kind, warning.places, graph));
  if (goals.empty()) {
    const LockWarnings warnings = analyse_locks(analyses);
    for (const std::vector<const Fact*>& cycle : warnings.lock_cycles)
      goals.push_back(goal_from_analysis("cycle in the order of locks", FindingKind::deadlock, cycle, graph));
    for (const auto& [a, b] : warnings.races)
      goals.push_back(
          goal_from_analysis("accesses with no lock in common", FindingKind::data_race, {a, b}, graph));
    add_assertions(graph, goals);
  }
  std::erase_if(goals, [&](const Goal& goal) {
    return goal.places.empty() || !options.semantics.kinds.has(goal.kind);
  });
  return goals;
}

bool is_on_line_of(const Goal& goal, SiteId site, const ProgramMap& map) {
  const SourceLine* line = map.line_of(site);
  return line != nullptr && std::ranges::any_of(goal.places, [&](const std::vector<Location>& locations) {
           const SourceLine& wanted = map.lines[locations.front().line];
           return wanted.line == line->line && wanted.file == line->file;
         });
}

bool is_met_by(const Goal& goal, const Trace& trace, const ProgramMap& map) {
  const auto is_there = [&](SiteId site) { return is_on_line_of(goal, site, map); };
  return std::ranges::any_of(trace.failures, [&](const Failure& failure) {
    if (failure.kind != goal.kind) return false;
    switch (goal.kind) {
      case FindingKind::target:
        return std::ranges::any_of(goal.targets, [&](const TargetBlock& place) {
          return place.block == failure.site && place.line == failure.line;
        });
      case FindingKind::deadlock:
        return std::ranges::any_of(trace.pending,
                                   [&](const auto& thread) { return is_there(thread.next.site); });
      case FindingKind::data_race:
        return goal.places.size() == 1 ? is_there(failure.site) || is_there(failure.other_site)
                                       : is_there(failure.site) && is_there(failure.other_site);
      default: return is_there(failure.site);
    }
  });
}

}  // namespace heddle::search::guided
