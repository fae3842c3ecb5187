// Puts the program's memory back as it was before the first run.
//
// Small segments are copied whole. Larger ones are write-protected, and a page joins the list of what is
// copied, for good, when it first faults. So a run pays only for the pages that runs do write.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

/// Of the loaded files' data, the main thread's thread-local block, and `heaps`.
void take_snapshot(std::span<const Range> heaps);
void rewind_memory();

/// Makes the present content of these bytes the one that runs start from.
void keep_across_runs(Range range);

/// Whether the fault was a first write to a protected page, which can now be tried again.
bool absorb_write_fault(Word address);

/// The kernel does not fault on a protected page, but fails. Call this before it writes to `range`.
void unprotect(Range range);

}  // namespace heddle::rt::inline base
