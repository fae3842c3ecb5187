// The expressions that memory holds.
//
// Each byte is compared with its expression's value before that is used, so that a write by code that is
// not instrumented is noticed and makes the byte concrete.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline memory {

struct Shadows : RunPart<Shadows> {
  struct Moved {
    Word offset;
    std::uint32_t piece;
  };

  /// Whether anything in this run has had a shadow.
  bool are_used = false;
  /// Room for `move_shadows`.
  RunBuffer<Moved, Word{1} << 30> moved;
};

inline bool any_shadows() { return part<Shadows>().are_used; }

bool has_shadow(Range range);
bool has_symbolic_byte(Range range);
/// False unless uninitialised reads are checked.
bool has_undefined_byte(Range range);

/// For at most 16 bytes.
Shadow read_shadow(Range range);
/// The bytes must already hold the value.
void write_shadow(Range range, Shadow shadow);
void clear_shadows(Range range);
/// As `memmove`. Call it before the bytes themselves move.
void move_shadows(Word to, Word from, Word size);

/// Drops the shadows of bytes that have been overwritten unseen. Returns false if some that are left may be
/// in dead stack frames, which must not be patched.
bool settle_shadows();
/// Gives each byte its expression's value, after those have changed.
void patch_shadowed_memory();

/// Does nothing unless uninitialised reads are checked.
void mark_undefined(Range range);
/// Takes it that a library has initialised the range.
void mark_defined(Range range);

}  // namespace heddle::rt::inline memory
