// The calls that make, arm and read the timers of timers.hpp. Each returns what its system call does.
#pragma once

#include "runtime/kernel/timers.hpp"

namespace heddle::rt::inline kernel {

/// As the system call `timer_create`, but it returns the id. `start` is needed for `SIGEV_THREAD`.
long create_timer(clockid_t clock, const sigevent* event, decltype(Notification::start) start);

// System calls.
long create_kernel_timer(const SystemCall& call);
long delete_timer(const SystemCall& call);
long set_timer(const SystemCall& call);
long get_timer(const SystemCall& call);
long get_overruns(const SystemCall& call);
long set_alarm(const SystemCall& call);
long set_interval_timer(const SystemCall& call);
long get_interval_timer(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
