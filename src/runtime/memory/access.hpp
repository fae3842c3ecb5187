// Plain loads and stores at concrete addresses: all that the tags did not let through.
#pragma once

#include "runtime/memory/bounds.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

/// The access that the runtime is making for the program, should it fault.
inline constinit abi::Site accessing_site = nullptr;

/// At most 8 bytes.
abi::Loaded load(abi::Site site, Range range, Word base);
void store(abi::Site site, Range range, Word base, Word value, Shadow shadow);

/// A store of a whole number of bytes.
void store_expression(abi::Site site, Word address, NodeId value);
/// The same for a concrete value, as an interposed function's result.
template <class T>
void store_result(abi::Site site, T* place, T value, Shadow shadow = 0) {
  store(site, {address_of(place), sizeof(T)}, address_of(place), (Word)value, shadow);
}

void copy_bytes(abi::Site site, Word to, Word from, Word size);
void fill_bytes(abi::Site site, Range range, std::uint8_t byte, Shadow shadow);

/// The end of an object's life writes all of it, so it is a step if any of it is watched. Another thread
/// may free the object in the meantime.
void await_end_of_life(abi::Site site, const Object& object);
void end_life(abi::Site site, Object& object, Life life);

/// The unchecked access itself, of at most 16 bytes.
Bits peek(abi::Site site, Range range);
void poke(abi::Site site, Range range, Bits value);
/// Moves bytes with their shadows, and checks nothing.
void copy_unchecked(Word to, Word from, Word size);

}  // namespace heddle::rt
