// The guard against side effects before the first run, while libraries' constructors run.
//
// There is no trace yet. So a call that is refused fails, and every run then ends at once with its gap, since
// the library is not in the state that it would be in without heddle.
#pragma once

#include "runtime/base/process.hpp"
#include "runtime/kernel/faults.hpp"

namespace heddle::rt::inline kernel {

/// Before any library's constructor.
void raise_guard(SignalHandler on_trapped_call);

/// For a call that is trapped outside a run. Returns the result, or the negated error number.
long call_outside_run(const SystemCall& call);

/// After the last constructor.
void finish_loading();

/// Whether a constructor has left a file open.
bool libraries_hold_files();

/// As each run starts: notes the gaps of loading, and puts back the offsets in the files that libraries
/// opened.
void resume_after_loading();

}  // namespace heddle::rt::inline kernel
