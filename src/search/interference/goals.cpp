#include "search/interference/goals.hpp"

namespace heddle::interference {

Goals::Goals(const ProgramMap& program) : outcomes_(program.sites.size()) {
  for (const Site& site : program.sites) {
    if (site.kind != SiteKind::branch || site.lines.empty() || !program.lines[site.lines[0]].in_user_code)
      continue;
    uncovered_.insert(uncovered_.end(), site.successors.begin(), site.successors.end());
  }
}

void Goals::cover(const std::vector<bool>& covered, unsigned degree) {
  const std::size_t count = std::erase_if(uncovered_, [&](SiteId block) { return covered[index(block)]; });
  if (count == 0) return;
  if (degree >= new_branches_.size()) new_branches_.resize(degree + 1);
  new_branches_[degree] += count;
}

}  // namespace heddle::interference
