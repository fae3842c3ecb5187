#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// One execution for each pair of input path and Mazurkiewicz class; dpor.cpp has the algorithm.
std::unique_ptr<Strategy> make_dpor(SearchContext& context);
std::unique_ptr<Strategy> make_dpor(SearchContext& context, Order order);

}  // namespace heddle::search
