#include "search/coverage_distance.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace heddle::search {

CoverageDistance::CoverageDistance(const ProgramMap& program, const std::vector<bool>& covered)
    : program_(program), covered_(covered), predecessors_(program.sites.size()) {
  std::unordered_map<std::string_view, SiteId> entries;
  for (const Function& function : program.functions) entries.emplace(function.symbol, function.entry);
  for (const Site& site : program.sites) {
    for (const SiteId next : site.successors) predecessors_[index(next)].push_back(site.block);
    if (site.kind == SiteKind::branch)
      goals_.insert(goals_.end(), site.successors.begin(), site.successors.end());
    if (site.kind != SiteKind::call) continue;
    if (const auto callee = entries.find(site.name); callee != entries.end())
      predecessors_[index(callee->second)].push_back(site.block);
  }
  refresh();
}

void CoverageDistance::refresh() {
  const auto is_covered = [&](SiteId block) {
    return index(block) < covered_.size() && covered_[index(block)];
  };
  const std::size_t newly_covered = std::erase_if(goals_, is_covered);
  if (newly_covered == 0 && !distances_.empty()) return;

  distances_.assign(program_.sites.size(), far);
  std::vector<SiteId> queue = goals_;
  for (const SiteId goal : goals_) distances_[index(goal)] = 0;
  for (std::size_t next = 0; next < queue.size(); next++) {
    const unsigned distance = distances_[index(queue[next])] + 1;
    for (const SiteId block : predecessors_[index(queue[next])]) {
      if (distance >= distances_[index(block)]) continue;
      distances_[index(block)] = distance;
      queue.push_back(block);
    }
  }
}

unsigned CoverageDistance::from(SiteId site) const { return distances_[index(program_[site].block)]; }

unsigned CoverageDistance::from(SiteId decision, bool side) const {
  const Site& site = program_[decision];
  // A switch is a row of decisions at one site, and library code has no blocks of its own.
  if (site.kind != SiteKind::branch || site.successors.size() != 2) return from(decision);
  return distances_[index(site.successors[side ? 0 : 1])];
}

}  // namespace heddle::search
