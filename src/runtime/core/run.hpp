// The life of one run.
#pragma once

#include "runtime/core/state.hpp"

namespace heddle::rt {

/// Resets the runtime, and runs the test in the channel. On fibers, returns when the run has ended.
void run_test();

/// Finishes the trace, from any thread, and leaves the program where it is.
[[noreturn]] void end_run(Outcome outcome);

/// The run changed something that rewinding cannot restore, so the next one needs a new process.
void spoil_process();
bool process_is_spoiled();

}  // namespace heddle::rt
