#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Random schedules with feedback, for programs too large to exhaust; sample.cpp has the algorithm.
std::unique_ptr<Strategy> make_sample(SearchContext& context);

}  // namespace heddle::search
