#pragma once

#include <vector>

#include "report/coverage.hpp"
#include "support/deadline.hpp"

namespace heddle::workers {

/// What all runs of one program have covered, and since when.
struct CoverageRecord {
  /// By `SiteId`.
  std::vector<bool> blocks;
  std::vector<report::Coverage::Moment> history;
};

/// Keeps a record up to date.
class CoverageLog {
 public:
  /// `seconds` have been spent on the record already.
  CoverageLog(const ProgramMap& program, CoverageRecord& record, double seconds);

  /// Returns whether a branch was new.
  bool add(std::span<const SiteId> blocks);

  [[nodiscard]] const report::CoverageMap& map() const { return map_; }
  [[nodiscard]] const std::vector<bool>& blocks() const { return record_.blocks; }
  [[nodiscard]] std::size_t branches_covered() const { return branches_covered_; }

 private:
  void count(SiteId block);

  report::CoverageMap map_;
  CoverageRecord& record_;
  std::vector<bool> branches_;
  std::size_t branches_covered_ = 0;
  Clock::time_point start_;
};

}  // namespace heddle::workers
