// Pipes and eventfds. They are the kernel's own, and heddle adds the shadows and the wake-ups.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// `pipe` and `pipe2`.
long make_pipe(Word ends, int flags);
long make_eventfd(unsigned count, int flags);

}  // namespace heddle::rt::inline kernel
