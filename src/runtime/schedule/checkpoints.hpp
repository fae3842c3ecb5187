// Lets a run go on from a symbolic branch of an earlier one, as in execution-generated testing (Cadar and
// Engler), without running what came before it again.
//
// A checkpoint is a forked copy of the worker, parked at the branch. The checkpoints form a stack along the
// last run, whose trace is still in the channel. The next test resumes the deepest one up to which it would
// take the same steps and decisions: the expressions are evaluated again under its inputs, memory that holds
// them is patched, and that process becomes the worker. Registers may be stale, which the ABI allows for.
//
// A fork costs as much as tens of short runs, so a checkpoint is taken only once the work since the last one
// outweighs it. A test that fits none is simply run from the start.
#pragma once

#include "runtime/base/process.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct Checkpoints : RunPart<Checkpoints> {
  Checkpoints();

  bool are_forbidden;
  /// The real time from which work has been done that no checkpoint holds.
  Time unsaved_since = 0;
};

/// Once, before any worker is forked.
void prepare_checkpoints();
void discard_checkpoints();

/// Between runs. If a checkpoint fits the test in the channel, it takes over and this process exits.
void hand_over_to_checkpoint();

/// Called where no frame of the runtime holds a value that depends on inputs. May return in a later run.
void offer_checkpoint();

/// The run has done something that depends on this run's very inputs, or that a fork does not copy.
inline void forbid_checkpoints() { part<Checkpoints>().are_forbidden = true; }

}  // namespace heddle::rt::inline schedule
