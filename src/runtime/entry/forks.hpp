// `fork`, and the handlers of `pthread_atfork`. libc's own would hold locks across the step that forks.
#pragma once

#include <sys/types.h>

#include "runtime/base/run_part.hpp"

namespace heddle::rt::inline entry {

struct ForkHandlers : RunPart<ForkHandlers> {
  struct Set {
    void (*prepare)();
    void (*in_parent)();
    void (*in_child)();
  };

  /// Those that the run has added.
  RunBuffer<Set, 1 << 16> added;
};

/// Once, before the first run. A child that heddle does not follow runs as it would without heddle.
void prepare_for_real_forks();

pid_t fork_with_handlers();
/// As `_Fork`.
pid_t fork_without_handlers();

}  // namespace heddle::rt::inline entry
