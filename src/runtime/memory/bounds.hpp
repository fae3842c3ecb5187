// Whether an access stays inside a live object.
#pragma once

#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

/// Addresses this close to 0 are taken for a null pointer with an offset.
constexpr bool is_near_null(Word address) {
  constexpr Word most_below = 0x1000;
  constexpr Word most_above = 0x10000;
  return address + most_below < most_below + most_above;
}

/// Fails unless the read or write is sound. `base` is the pointer that its address was computed from. Returns
/// null for memory that heddle does not know, such as a library's own.
Object* check_bounds(abi::Site site, Range range, Word base, Access access);

/// Fails because the object's life has ended, or else because `range` is not inside it.
[[noreturn]] void fail_on_access(abi::Site site, const Object& object, Range range, Access access);

/// Adds to a failure who ended the object's life, and where. A use of what another thread has released races
/// with that release, so the range is watched too: a search that goes on must try the other order.
void blame_end_of_life(Failure& failure, const Object& object, Range range);

/// The running thread uses its identity or its thread-local variables.
void check_thread_is_known(abi::Site site);

}  // namespace heddle::rt::inline memory
