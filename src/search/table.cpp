#include "search/table.hpp"

#include <string>
#include <vector>

#include "search/dpor/dpor.hpp"
#include "search/flip/flip.hpp"
#include "trace/check.hpp"

namespace heddle {

std::span<const StrategyEntry> strategies() {
  static const std::vector<StrategyEntry> table = {
      {"auto", "the best complete strategy", make_flip},
      {"flip", "concolic search with race detection and flipping", make_flip},
      {"dpor", "one execution for each class of inputs and schedules", make_dpor},
  };
  return table;
}

const StrategyEntry& strategy_named(std::string_view name) {
  std::string known;
  for (const StrategyEntry& entry : strategies()) {
    if (entry.name == name) return entry;
    known += (known.empty() ? "" : ", ") + std::string(entry.name);
  }
  throw UserError("there is no strategy '" + std::string(name) + "'; choose one of " + known);
}

}  // namespace heddle
