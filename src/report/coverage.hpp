#pragma once

#include <span>
#include <vector>

#include "report/report.hpp"

namespace heddle::report {

/// Knows which blocks stand for the branches and lines of the user's code. The copies of an inline function
/// in several files count once; the conditionals of one macro, which share a place, count each.
class CoverageMap {
 public:
  explicit CoverageMap(const ProgramMap& program);

  [[nodiscard]] std::size_t branches() const { return branch_count_; }
  /// The numbers of the branches that lead to a block.
  [[nodiscard]] std::span<const std::uint32_t> branches_into(SiteId block) const;
  /// `covered` is indexed by the `SiteId` of a block. Leaves the history empty.
  [[nodiscard]] Coverage summarise(const std::vector<bool>& covered) const;

 private:
  struct Conditional {
    std::uint32_t first_branch = 0;
    std::uint32_t sides = 0;
  };
  struct Key {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    std::string function;
    /// Which of the function's conditionals in that place.
    unsigned ordinal = 0;

    auto operator<=>(const Key&) const = default;
  };

  const ProgramMap& program_;
  std::map<Key, Conditional> conditionals_;
  std::map<SiteId, std::vector<std::uint32_t>> branches_by_block_;
  std::uint32_t branch_count_ = 0;
};

}  // namespace heddle::report
