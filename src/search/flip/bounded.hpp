#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Searches the schedules that have at most `bound` preemptions; bounded.cpp has the algorithm.
std::unique_ptr<Strategy> make_bounded(SearchContext& context, Order order, unsigned bound);

/// Searches with no preemption, then with one, and so on, until a bound cuts nothing.
std::unique_ptr<Strategy> make_rising_bound(SearchContext& context);

}  // namespace heddle::search
