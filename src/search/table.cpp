#include "search/table.hpp"

#include <string>
#include <vector>

#include "search/auto/auto.hpp"
#include "search/dpor/dpor.hpp"
#include "search/egt/egt.hpp"
#include "search/flip/flip.hpp"
#include "search/guided/guided.hpp"
#include "search/interference/interference.hpp"
#include "search/sample/sample.hpp"
#include "support/check.hpp"

namespace heddle::search {

std::span<const StrategyEntry> strategies() {
  static const std::vector<StrategyEntry> table = {
      {"auto", "shares the time among the others, and ends when a complete one does", make_auto},
      {"flip", "concolic search with race detection and flipping", make_flip},
      {"dpor", "one execution for each class of inputs and schedules", make_dpor},
      {"interference", "covers every branch that needs at most k interferences, k rising", make_interference},
      {"egt", "goes on from a checkpoint at each branch, for programs with long runs", make_egt},
      {"guided", "reaches given lines, or confirms warnings, among tens of threads", make_guided, true},
      {"sample", "random schedules with feedback, for programs too large to exhaust", make_sample},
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

}  // namespace heddle::search
