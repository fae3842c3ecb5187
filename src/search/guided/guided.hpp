#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// Abstraction-guided search for the user's targets and warnings, or else for those of its own analyses.
std::unique_ptr<Strategy> make_guided(SearchContext& context);

}  // namespace heddle::search
