// Serves the runner's tests over the channel.
#pragma once

namespace heddle::rt::inline entry {

/// Takes the place of the program's start.
[[noreturn]] void serve();

/// Hands the trace to the runner, and ends a process that serves one run only.
[[noreturn]] void finish_process();

}  // namespace heddle::rt::inline entry
