#include "workers/pursuits.hpp"

#include <algorithm>

namespace heddle::workers {
namespace {

bool confirms(const Finding& finding, const TargetStatus& pursuit) {
  if (finding.kind != pursuit.kind) return false;
  const std::vector<SourceLine> locations = finding.locations();
  const auto is_involved = [&](const SourceLine& place) {
    return std::ranges::any_of(locations, [&](const SourceLine& other) {
      return other.line == place.line && other.file == place.file;
    });
  };
  const bool needs_all = pursuit.kind == FindingKind::data_race || pursuit.kind == FindingKind::target;
  return needs_all ? std::ranges::all_of(pursuit.places, is_involved)
                   : std::ranges::any_of(pursuit.places, is_involved);
}

}  // namespace

void merge_pursuits(std::vector<TargetStatus>& all, const std::vector<TargetStatus>& more) {
  for (const TargetStatus& pursuit : more) {
    const auto known = std::ranges::find_if(all, [&](const TargetStatus& other) {
      return other.places == pursuit.places && other.title == pursuit.title;
    });
    if (known == all.end())
      all.push_back(pursuit);
    else if (pursuit.remoteness < known->remoteness)
      *known = pursuit;
  }
}

void settle_pursuits(Report& report) {
  for (TargetStatus& pursuit : report.pursuits) {
    if (std::ranges::none_of(report.findings,
                             [&](const Finding& finding) { return confirms(finding, pursuit); }))
      continue;
    pursuit.state = TargetStatus::State::confirmed;
    // Otherwise the finding came from another run than the one that this tells of.
    if (pursuit.remoteness != 0)
      pursuit = {pursuit.title, pursuit.kind, pursuit.is_given, pursuit.places, pursuit.state, 0, {}, {}, {}};
  }
  if (report.strategy != "guided")
    std::erase_if(report.pursuits,
                  [](const TargetStatus& pursuit) { return !pursuit.is_given && pursuit.trace.empty(); });
}

}  // namespace heddle::workers
