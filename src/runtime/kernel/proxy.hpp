// The helper thread that takes a child process's steps; see process_link.hpp.
#pragma once

#include "runtime/kernel/processes.hpp"

namespace heddle::rt::inline kernel {

/// The body of the helper. Its argument is the `Child`.
void stand_in_for(void* child);

/// At the run's first fork. From then on, each process is told of the steps that could wake it.
void begin_sharing_steps();

/// Within the step that sends it.
void forward_signal(Child& child, const Signal& signal);

}  // namespace heddle::rt::inline kernel
