#pragma once

#include <cstdint>
#include <vector>

#include "search/interference/forest.hpp"
#include "trace/program_map.hpp"

namespace heddle::interference {

/// What the search has covered of the program's text, as opposed to its paths.
class Goals {
 public:
  explicit Goals(const ProgramMap& program);

  void reach(const Action& action) { outcomes_[index(action.site)] |= outcome_of(action); }
  /// Whether no run has done at the action's site what the action does.
  [[nodiscard]] bool is_new(const Action& action) const {
    return (outcomes_[index(action.site)] & outcome_of(action)) == 0;
  }

  /// Counts the branches that are newly `covered` toward `degree`.
  void cover(const std::vector<bool>& covered, unsigned degree);
  [[nodiscard]] bool are_all_branches_covered() const { return uncovered_.empty(); }
  /// By the number of interferences in the run that first covered them.
  [[nodiscard]] const std::vector<std::uint64_t>& new_branches() const { return new_branches_; }

 private:
  static std::uint64_t outcome_of(const Action& action) {
    return std::uint64_t{1} << (2 * index(action.kind) + (action.side || action.fails));
  }

  /// By site.
  std::vector<std::uint64_t> outcomes_;
  /// The block at each side of a branch in the user's code.
  std::vector<SiteId> uncovered_;
  std::vector<std::uint64_t> new_branches_;
};

}  // namespace heddle::interference
