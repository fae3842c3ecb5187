// The calls that wait for a child process. Each returns what its system call does.
#pragma once

#include "runtime/base/system.hpp"

namespace heddle::rt::inline kernel {

/// `wait4`.
long wait_for_child(const SystemCall& call);
/// `waitid`.
long wait_for_child_details(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
