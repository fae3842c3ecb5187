// Whether an access stays inside a live object.
#pragma once

#include "runtime/memory/objects.hpp"

namespace heddle::rt {

enum class Use : std::uint8_t { read, write };

/// Addresses this close to 0 are taken for a null pointer with an offset.
constexpr bool is_near_null(Word address) { return address + 0x1000 < 0x11000; }

/// Fails unless the access is sound. `base` is the pointer that its address was computed from. Returns
/// null for memory that heddle does not know, such as a library's own.
Object* check_bounds(abi::Site site, Range range, Word base, Use use);

/// Fails because the object's life has ended, or else because `range` is not inside it.
[[noreturn]] void fail_on_access(abi::Site site, const Object& object, Range range, Use use);

/// A use of what another thread has released races with that, and a search that goes on must try the other
/// order.
void watch_dead_object(const Object& object, Range range);

}  // namespace heddle::rt
