// Virtual time. Sleeping costs nothing and orders nothing; it moves the thread's own clock.
// Each function that returns a number does as its libc namesake, with an error number for a failure.
#pragma once

#include <sys/time.h>

#include <ctime>

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

struct ClockReadings : RunPart<ClockReadings> {
  struct OfThread {
    std::uint32_t count = 0;
  };

  PerThread<OfThread> threads;
};

inline bool is_valid(const timespec& time) { return time.tv_nsec >= 0 && time.tv_nsec < second; }

/// These read the program's `timespec` as the program would.
Time deadline_at(clockid_t clock, const timespec* when);
Time deadline_after(const timespec* duration);

/// A cancellation point, after which other threads have the first turn.
void sleep_until(Time deadline);
/// `shadow` is that of the argument that gave the duration.
int sleep_for(Time duration, Shadow shadow = 0);
int sleep_on_clock(clockid_t clock, int flags, const timespec* when);
int give_way();

int get_clock_time(clockid_t clock, timespec* result);
int get_time_of_day(timeval* result, void* zone);
time_t get_seconds(time_t* result);
clock_t get_processor_time();

}  // namespace heddle::rt::inline kernel
