// SV-COMP's atomic sections.
//
// A thread may stop inside one, most often at an assumption. The others must neither see the section half
// done nor be kept from running on, so what it wrote is put back.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

inline bool in_section() { return current != nullptr && current->atomic_depth > 0; }

void reset_sections();

/// For a step that the running thread's section takes inside itself.
void note_step_in_section(const Event& step);
/// The section has met something that no reach foretold, so the search will start over. Until then sections
/// order each other, lest memory that they protect come to be watched.
void order_all_sections();

/// As a section, or the next part of one that blocked, begins.
void begin_section_log();
/// Before the section writes to `range`.
void log_section_write(Range range);
/// The section has done something other than to read and write memory.
void forbid_section_undo();
/// Leaves the running thread's section as if it had done nothing. False if that cannot be.
bool undo_section();

}  // namespace heddle::rt
