#pragma once

#include "runtime/system/system_calls.hpp"

namespace heddle::rt {

long futex(const SystemCall& call);

}  // namespace heddle::rt
