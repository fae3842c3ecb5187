// What a change to whole pages means to the race detector and to shadows. A range can be many gigabytes, of
// which the program has touched little.
#pragma once

#include "runtime/base/process.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

/// Takes a step on the part of the range that is watched, if there is one.
void step_on_watched(Range range);

/// The life of the pages ends, which races with every access that is not ordered before it.
void end_pages(Range range);

/// Checks and remembers an access to all of the pages. `is_unpublished` says that no other thread has been
/// told of them.
void access_pages(Range range, Mode mode, bool is_unpublished);

bool pages_have_shadows(Range range);
void clear_page_shadows(Range range);
/// Drops shadows and past accesses, so that the addresses can be used anew.
void forget_pages(Range range);

}  // namespace heddle::rt::inline kernel
