// Gives the kernel back the pages of freed heap blocks, and what the runtime keeps beside those pages. No
// address is used twice in a run, so otherwise a run would need memory for all that it has ever allocated.
#pragma once

#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

/// For a block that has just been freed. Small ones wait until many megabytes have come together, so a short
/// run pays nothing.
void discard_content(const Object& block);

}  // namespace heddle::rt::inline memory
