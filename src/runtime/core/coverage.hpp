#pragma once

#include "trace/ids.hpp"

namespace heddle::rt {

/// Switches the hooks of blocks on or off as the test asks.
void begin_coverage();

/// Has the targets and the guided policy told each time that a thread enters the block in this run.
void observe_block(SiteId block);

}  // namespace heddle::rt
