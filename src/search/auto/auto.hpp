#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Shares the runs among the other strategies; auto.cpp says how.
std::unique_ptr<Strategy> make_auto(SearchContext& context);

}  // namespace heddle::search
