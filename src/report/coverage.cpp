#include "report/coverage.hpp"

#include <algorithm>

namespace heddle::report {
namespace {

const SourceLine* own_user_line(const ProgramMap& program, const Site& site) {
  if (site.lines.empty()) return nullptr;
  const SourceLine& line = program.lines[site.lines.front()];
  return line.in_user_code && line.line != 0 ? &line : nullptr;
}

}  // namespace

CoverageMap::CoverageMap(const ProgramMap& program) : program_(program) {
  std::vector<bool> is_entry(program.sites.size());
  for (const Function& function : program.functions) is_entry[index(function.entry)] = true;
  std::map<std::pair<unsigned, unsigned>, unsigned> met_in_function;
  for (std::size_t id = 0; id < program.sites.size(); id++) {
    const Site& site = program.sites[id];
    if (is_entry[id]) met_in_function.clear();
    const SourceLine* place = own_user_line(program, site);
    if (place == nullptr || site.kind != SiteKind::branch || site.successors.size() < 2) continue;

    const auto sides = static_cast<std::uint32_t>(site.successors.size());
    unsigned& met_here = met_in_function[{place->line, place->column}];
    const Key key{place->file, place->line, place->column, place->function, met_here};
    met_here++;
    const auto [entry, is_new] = conditionals_.try_emplace(key, Conditional{branch_count_, sides});
    if (is_new) branch_count_ += sides;
    for (std::uint32_t side = 0; side < std::min(sides, entry->second.sides); side++)
      branches_by_block_[site.successors[side]].push_back(entry->second.first_branch + side);
  }
}

std::span<const std::uint32_t> CoverageMap::branches_into(SiteId block) const {
  const auto found = branches_by_block_.find(block);
  if (found == branches_by_block_.end()) return {};
  return found->second;
}

Coverage CoverageMap::summarise(const std::vector<bool>& covered) const {
  std::vector<bool> taken(branch_count_);
  for (const auto& [block, branches] : branches_by_block_)
    for (const std::uint32_t branch : branches) taken[branch] = taken[branch] || covered[index(block)];

  Coverage coverage{
      .branches = branch_count_,
      .branches_covered = static_cast<std::size_t>(std::count(taken.begin(), taken.end(), true))};
  for (const auto& [key, conditional] : conditionals_) {
    const auto first = taken.begin() + conditional.first_branch;
    coverage.files[key.file].conditionals.push_back(
        {key.line, key.column, {first, first + conditional.sides}});
  }
  for (std::size_t id = 0; id < program_.sites.size(); id++) {
    for (const std::uint32_t statement : program_.sites[id].statements) {
      const SourceLine& place = program_.lines[statement];
      coverage.files[place.file].lines[place.line] |= covered[id];
    }
  }
  return coverage;
}

}  // namespace heddle::report
