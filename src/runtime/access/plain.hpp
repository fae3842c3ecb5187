// Plain loads and stores at concrete addresses: all that the tags did not let through.
#pragma once

#include "runtime/base/modules.hpp"
#include "runtime/symbolic/expressions.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline access {

/// Of at most 8 bytes. `base` is the pointer that the address was computed from.
Value load(abi::Site site, Range range, Word base);
/// `value` may be stale, if it has a shadow.
void store(abi::Site site, Range range, Word base, Value value);

/// A store of a whole number of bytes.
void store_expression(abi::Site site, Word address, NodeId value);

/// A store of a concrete result, by the interposed function that the program has called.
template <class T>
void store_result(T* place, T value) {
  store(calling_site(), {address_of(place), sizeof(T)}, address_of(place), {(Word)value});
}

/// What it means if the source and the target of a copy overlap in part.
enum class Overlap : std::uint8_t { allowed, undefined };

void copy_bytes(abi::Site site, Word to, Word from, Word size, Overlap overlap = Overlap::allowed);
void fill_bytes(abi::Site site, Range range, Value byte);

/// The library function that the program has called reads or writes these bytes.
void access_buffer(Range range, Mode mode);

}  // namespace heddle::rt::inline access
