// Which faults each system call can have.
#pragma once

#include "runtime/base/system.hpp"

namespace heddle::rt::inline entry {

/// Before the call's model. Returns the error number of a fault that ends the call at once, or else 0. Any
/// other fault stays armed for the model.
int begin_faults(const SystemCall& call);

}  // namespace heddle::rt::inline entry
