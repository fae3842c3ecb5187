// The lines that a test asks to reach, under any policy. `TargetBlock` has the rules.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline schedule {

/// A bit for each target.
using TargetSet = Word;

struct Targets : RunPart<Targets> {
  /// Has the targets' blocks observed.
  Targets();

  TargetSet all = 0;
  /// For each thread that is at a block of some targets, those targets.
  RunBuffer<TargetSet, max_threads> present;
};

/// The running thread enters a block that may be a target's.
void pass_targets(abi::Site block);

/// Whether the step is one that puts its thread at a target.
bool arrives_at_target(const Event& step);

}  // namespace heddle::rt::inline schedule
