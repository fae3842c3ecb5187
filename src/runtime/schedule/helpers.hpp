// Threads that take steps for something other than the program's threads: a timer, or a child process. They
// run none of the program's code, and one that is blocked for good is no deadlock.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

/// Creates one in a step of the running thread, which is hidden unless it has an effect of its own. The
/// helper ends when `body` returns.
Thread& start_helper(void (*body)(void*), void* argument, Effect effect = {});

/// How many of the program's threads are live beside the running one.
unsigned count_live_peers();

}  // namespace heddle::rt::inline schedule
