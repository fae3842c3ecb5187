#pragma once

#include "search/guided/analyses.hpp"
#include "search/strategy.hpp"

namespace heddle::search::guided {

/// A finding to look for, and where.
struct Goal {
  std::string title;
  FindingKind kind = FindingKind::target;
  /// By the user, and not by an analysis.
  bool is_given = false;
  /// Each place needs a thread of its own, at any one of its locations.
  std::vector<std::vector<Location>> places;
  /// For `Test::targets`.
  std::vector<TargetBlock> targets;
};

/// The user's targets and warnings. If there are none: the lock-order cycles, the lockset's races and the
/// assertions.
std::vector<Goal> choose_goals(Analyses& analyses, const SearchOptions& options);

/// Whether the site is on one of the goal's lines.
bool is_on_line_of(const Goal& goal, SiteId site, const ProgramMap& map);
/// Whether the run failed in the way and at the place that the goal says.
bool is_met_by(const Goal& goal, const Trace& trace, const ProgramMap& map);

}  // namespace heddle::search::guided
