#pragma once

#include <vector>

#include "support/deadline.hpp"
#include "report/coverage.hpp"

namespace heddle::workers {

/// What all runs of one program have covered, and since when.
struct CoverageRecord {
  /// By `SiteId`.
  std::vector<bool> blocks;
  std::vector<Coverage::Moment> history;
};

/// Keeps a record up to date.
class CoverageLog {
 public:
  /// `seconds` have been spent on the record already.
  CoverageLog(const ProgramMap& program, CoverageRecord& record, double seconds);

  /// Returns whether a branch was new.
  bool add(std::span<const SiteId> blocks);

  [[nodiscard]] const CoverageMap& map() const { return map_; }
  [[nodiscard]] const std::vector<bool>& blocks() const { return record_.blocks; }
  [[nodiscard]] std::size_t branches_covered() const { return branches_covered_; }

 private:
  void count(SiteId block);

  CoverageMap map_;
  CoverageRecord& record_;
  std::vector<bool> branches_;
  std::size_t branches_covered_ = 0;
  Clock::time_point start_;
};

}  // namespace heddle::workers
