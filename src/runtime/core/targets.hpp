// The lines that a test asks to reach, under any policy. `TargetBlock` has the rules.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

void reset_targets();

/// The running thread enters a block that may be a target's.
void pass_targets(abi::Site block);

/// Whether the thread's pending step is the one that puts it at a target.
bool is_about_to_arrive(const Thread& thread);

}  // namespace heddle::rt
