// Virtual time. Sleeping costs nothing, and moves the thread's own clock; see schedule/waking.hpp.
// Only readings of a clock use processor time.
// Each function that returns a number does as its libc namesake, with an error number for a failure.
#pragma once

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include <ctime>

#include "runtime/base/threads.hpp"
#include "runtime/schedule/deadline.hpp"

namespace heddle::rt::inline kernel {

/// What the calendar shows as a run begins.
inline Time calendar_origin() { return channel->setup.start_time * second; }

struct ClockReadings : RunPart<ClockReadings> {
  /// The processor time that a thread had used by the end of one of its epochs.
  struct Usage {
    std::uint32_t tick;
    Time total;
    Usage* earlier;
  };

  struct OfThread {
    std::uint32_t count = 0;
    /// How many the run had at the last reading.
    std::uint32_t events = 0;
    Usage* latest_usage = nullptr;
  };

  PerThread<OfThread> threads;
};

/// What the clock shows as a run begins.
Time origin_of(clockid_t clock);

/// These read the program's `timespec` as the program would, and may give `malformed_deadline`.
Time deadline_at(clockid_t clock, const timespec* when);
Time deadline_after(const timespec* duration);

/// A cancellation point, after which other threads have the first turn.
int sleep_until(Time deadline);
/// `shadow` is that of the argument that gave the duration.
int sleep_for(Time duration, Shadow shadow = 0);
unsigned sleep_for_seconds(unsigned count, Shadow shadow);
int sleep_on_clock(clockid_t clock, int flags, const timespec* when, timespec* left);
int give_way();

/// Stores as the program would.
void store_time(timeval* result, Time time);

int get_clock_time(clockid_t clock, timespec* result);
int get_time_of_day(timeval* result, void* zone);
time_t get_seconds(time_t* result);
clock_t get_processor_time();
/// As `rdtsc`.
std::uint64_t count_cycles();
int get_usage(int who, rusage* result);
clock_t get_process_times(tms* result);
/// The clock of a thread's processor time.
clockid_t processor_clock_of(const Thread& thread);

}  // namespace heddle::rt::inline kernel
