#pragma once

#include "report/report.hpp"

namespace heddle::workers {

/// Keeps, of two accounts of one pursuit, the one that got nearer.
void merge_pursuits(std::vector<TargetStatus>& all, const std::vector<TargetStatus>& more);

/// Marks those that a finding confirms, whichever strategy made it. Unless guided search ran alone, its own
/// guesses are dropped, but for those that led to a finding.
void settle_pursuits(Report& report);

}  // namespace heddle::workers
