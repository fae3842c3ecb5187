#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

std::unique_ptr<Strategy> make_graph(SearchContext& context);
/// With this order, whatever the options say.
std::unique_ptr<Strategy> make_graph(SearchContext& context, Order order);

}  // namespace heddle::search
