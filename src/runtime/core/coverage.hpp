#pragma once

namespace heddle::rt {

/// Switches the hooks of blocks on or off as the test asks.
void begin_coverage();

}  // namespace heddle::rt
