// Virtual time. Sleeping costs nothing and orders nothing; it moves the thread's own clock.
#pragma once

#include <ctime>

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

inline bool is_valid(const timespec& time) { return time.tv_nsec >= 0 && time.tv_nsec < 1'000'000'000; }

/// These read the program's `timespec` as the program would.
Time deadline_at(clockid_t clock, const timespec* when);
Time deadline_after(const timespec* duration);

/// Moves the running thread's clock past the deadline.
void wait_until(Time deadline);
/// The same as a cancellation point, after which other threads have the first turn.
void sleep_until(Time deadline);

timespec read_clock(clockid_t clock);

}  // namespace heddle::rt
