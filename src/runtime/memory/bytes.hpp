// The accesses themselves, which the runtime makes for the program. Nothing here is checked.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline memory {

struct Accesses : RunPart<Accesses> {
  /// The site of the access in progress, which is where a fault is reported.
  abi::Site site = nullptr;
};

/// Of at most 16 bytes.
Bits peek(abi::Site site, Range range);
void poke(abi::Site site, Range range, Bits value);

/// Faults unless the byte can be read.
void probe(abi::Site site, Word address);

/// As `peek` and `poke`, with the shadow.
Value read_value(abi::Site site, Range range);
void write_value(abi::Site site, Range range, Value value);

/// As `memmove` and `memset`, with the shadows.
void move_bytes(abi::Site site, Word to, Word from, Word size);
void set_bytes(abi::Site site, Range range, std::uint8_t byte);

}  // namespace heddle::rt::inline memory
