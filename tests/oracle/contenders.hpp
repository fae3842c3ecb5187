#pragma once

#include <vector>

#include "driver.hpp"

namespace oracle {

/// Each complete strategy of the table that knows the model, and their orders and bounds. Under `c11`, also
/// `sample`. The first is tried on every program.
std::vector<Contender> all_contenders(Model model);

/// `graph`, with no other option.
Contender graph_contender(Model model);

Model model_of(const Contender& contender);
bool seeks_races(const Contender& contender);

}  // namespace oracle
