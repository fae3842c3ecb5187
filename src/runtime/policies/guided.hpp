#pragma once

#include "trace/ids.hpp"

namespace heddle::rt {

/// The running thread enters a block that the guidance may name. Does nothing under other policies.
void guide_at_block(SiteId block);

}  // namespace heddle::rt
