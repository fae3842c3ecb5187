#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Con2colic testing (Farzan, Holzer, Razavi and Veith, ESEC/FSE 2013): covers every branch that needs at
/// most k interferences, with k rising. docs/interference.md has the design and where it leaves the paper.
std::unique_ptr<Strategy> make_interference(SearchContext& context);

}  // namespace heddle::search
