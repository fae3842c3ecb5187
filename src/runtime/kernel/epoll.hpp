// epoll sets.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

long make_epoll(int flags);
long control_epoll(const SystemCall& call);
/// `epoll_wait`, `epoll_pwait` and `epoll_pwait2`.
long wait_on_epoll(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
