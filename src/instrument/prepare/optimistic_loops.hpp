#pragma once

#include "instrument/site_table.hpp"

namespace heddle::instrument {

/// Finds the code that is to have `abi::SiteTrait::optimistic`. Call before inlining mixes in the user's
/// code.
void mark_optimistic_loops(Function& function, SiteTable& sites);

}  // namespace heddle::instrument
