#pragma once

#include <cstdint>
#include <vector>

#include "trace/program_map.hpp"

namespace heddle::search {

/// How many blocks lie between each place in the program and the nearest side of a branch that no run has
/// taken, along control flow and direct calls. Burnim and Sen's CREST orders its search in this way.
class CoverageDistance {
 public:
  /// No distance is greater.
  static constexpr unsigned far = 16;

  /// Both arguments must outlive this object.
  CoverageDistance(const ProgramMap& program, const std::vector<bool>& covered);

  /// Takes in the blocks that have been covered since the last call.
  void refresh();
  [[nodiscard]] unsigned from(SiteId site) const;
  /// From where a decision leads when it has the truth value `side`.
  [[nodiscard]] unsigned from(SiteId decision, bool side) const;

 private:
  const ProgramMap& program_;
  const std::vector<bool>& covered_;
  /// By block.
  std::vector<std::vector<SiteId>> predecessors_;
  std::vector<std::uint8_t> distances_;
  /// The sides of branches that were not covered when last asked.
  std::vector<SiteId> goals_;
};

}  // namespace heddle::search
