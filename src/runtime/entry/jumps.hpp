// A `longjmp` is undefined unless the function that called `setjmp` is still in progress in the same thread.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline entry {

struct JumpTargets : RunPart<JumpTargets> {
  /// By a hash of the buffer and the call. A program may save a buffer and restore it, so older calls count.
  RunMap<bool> has_set;
};

/// The innermost function in progress calls `setjmp`.
void note_jump_target(Word buffer);
void check_jump_target(Word buffer);

}  // namespace heddle::rt::inline entry
