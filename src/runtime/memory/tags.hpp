// Tags let instrumented code repeat an access without calling the runtime (see abi.hpp).
//
// A byte is tagged once an access to it has been checked, and loses the tag as soon as the answer might
// change: when the thread releases, when another thread runs, when the byte dies or becomes symbolic.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline memory {

struct Tags : RunPart<Tags> {
  /// Revokes them all.
  ~Tags();

  RunBuffer<Range, 1 << 18> granted;
};

inline std::uint8_t* tags_of(Word address) { return pointer_to(abi::tag_base + (address & abi::tag_mask)); }

void grant_tags(Range range, std::uint8_t tag);
void clear_tags(Range range);
/// Clears all tags, at a cost in proportion to what was granted.
void revoke_tags();

/// Without heddle nothing is checked, so the first access to a page opens all of it.
void open_page(Word address);

}  // namespace heddle::rt::inline memory
