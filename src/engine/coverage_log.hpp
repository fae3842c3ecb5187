#pragma once

#include <optional>
#include <vector>

#include "engine/deadline.hpp"
#include "engine/rerun.hpp"
#include "report/coverage.hpp"

namespace heddle {

/// What all runs of one program have covered, and since when.
class CoverageLog {
 public:
  explicit CoverageLog(ProgramMap program);

  /// Returns whether a branch was new. `runs` is how many the check has made.
  bool add(std::span<const SiteId> blocks, std::uint64_t runs);

  [[nodiscard]] const ProgramMap& program() const { return program_; }
  [[nodiscard]] const CoverageMap& map() const { return map_; }
  [[nodiscard]] std::size_t branches_covered() const { return branches_covered_; }
  [[nodiscard]] Coverage summary() const;

 private:
  ProgramMap program_;
  CoverageMap map_{program_};
  std::vector<bool> blocks_;
  std::vector<bool> branches_;
  std::size_t branches_covered_ = 0;
  Clock::time_point start_ = Clock::now();
  std::vector<Coverage::Moment> history_;
};

/// A small part of `tests` that covers the same branches, by greedy set cover. Tests that there is no time to
/// run again are all kept.
std::vector<Test> minimal_suite(std::vector<Test> tests, const CoverageMap& map, const RunFunction& run,
                                const Deadline& deadline);

}  // namespace heddle
