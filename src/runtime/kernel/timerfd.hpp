// Timers that are read through a descriptor. They run on virtual time; descriptor_call.hpp says when they
// expire.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

long make_timerfd(const SystemCall& call);
long set_timerfd(const SystemCall& call);
long get_timerfd(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
