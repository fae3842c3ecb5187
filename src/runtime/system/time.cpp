#include "runtime/system/time.hpp"

#include <sched.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/core/checkpoints.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/cancellation.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constexpr Time microsecond = 1000;
constexpr Time second = 1'000'000'000;
/// A deadline further off than this never comes.
constexpr Time century = second * 3600 * 24 * 365 * 100;

Time origin_of(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI: return 1'700'000'000 * second;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID: return 0;
    default: return 1000 * second;
  }
}

/// How long a wait is changes only later readings, so the present value of an input will do.
void note_symbolic_duration() {
  add_assumption(AssumptionKind::wait_as_long_as_tried);
  forbid_checkpoints();
}

Time nanoseconds_in(const timespec* time) {
  const auto field = [&](const long& member) {
    const abi::Loaded loaded = load(calling_site(), {address_of(&member), sizeof member}, address_of(time));
    if (loaded.shadow != 0) note_symbolic_duration();
    return static_cast<Time>(loaded.value);
  };
  const __int128 total = static_cast<__int128>(field(time->tv_sec)) * second + field(time->tv_nsec);
  return static_cast<Time>(std::clamp<__int128>(total, 0, for_ever));
}

Time after(Time start, Time duration) { return duration >= century ? for_ever : start + duration; }

}  // namespace

Time deadline_at(clockid_t clock, const timespec* when) {
  return after(0, nanoseconds_in(when) - origin_of(clock));
}
Time deadline_after(const timespec* duration) { return after(current->time, nanoseconds_in(duration)); }

void wait_until(Time deadline) { current->time = std::max(current->time, std::min(deadline, century)); }

void sleep_until(Time deadline) {
  cancellation_point();
  wait_until(deadline);
  current->yielded = true;
}

timespec read_clock(clockid_t clock) {
  if (current->clock_readings == 0) add_assumption(AssumptionKind::one_clock_sequence);
  note_progress();
  // Readings draw apart, so that a loop which watches the clock comes to its end.
  current->time += microsecond << std::min(current->clock_readings++ / 8, 14U);
  const Time now = origin_of(clock) + current->time;
  return {now / second, now % second};
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT int clock_gettime(clockid_t clock, timespec* result) noexcept {
  HEDDLE_ONLY_IN_RUN(clock_gettime, clock, result);
  const timespec now = read_clock(clock);
  store_result(calling_site(), &result->tv_sec, now.tv_sec);
  store_result(calling_site(), &result->tv_nsec, now.tv_nsec);
  return 0;
}

HEDDLE_EXPORT int timespec_get(timespec* result, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

HEDDLE_EXPORT int gettimeofday(timeval* result, void* zone) noexcept {
  HEDDLE_ONLY_IN_RUN(gettimeofday, result, zone);
  const timespec now = read_clock(CLOCK_REALTIME);
  store_result(calling_site(), &result->tv_sec, now.tv_sec);
  store_result(calling_site(), &result->tv_usec, now.tv_nsec / microsecond);
  if (zone != nullptr) store_result(calling_site(), static_cast<Word*>(zone), Word{0});
  return 0;
}

HEDDLE_EXPORT time_t time(time_t* result) noexcept {
  HEDDLE_ONLY_IN_RUN(time, result);
  const time_t now = read_clock(CLOCK_REALTIME).tv_sec;
  if (result != nullptr) store_result(calling_site(), result, now);
  return now;
}

HEDDLE_EXPORT clock_t clock() noexcept {
  HEDDLE_ONLY_IN_RUN(clock);
  const timespec now = read_clock(CLOCK_PROCESS_CPUTIME_ID);
  return (now.tv_sec * second + now.tv_nsec) / microsecond;
}

HEDDLE_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* when, timespec* left) {
  HEDDLE_ONLY_IN_RUN(clock_nanosleep, clock, flags, when, left);
  const Time deadline = (flags & TIMER_ABSTIME) != 0 ? deadline_at(clock, when) : deadline_after(when);
  if (!is_valid(*when) || when->tv_sec < 0) return EINVAL;
  sleep_until(deadline);
  return 0;
}

HEDDLE_EXPORT int nanosleep(const timespec* duration, timespec* left) {
  HEDDLE_ONLY_IN_RUN(nanosleep, duration, left);
  const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

HEDDLE_EXPORT int usleep(useconds_t microseconds) {
  HEDDLE_ONLY_IN_RUN(usleep, microseconds);
  if (argument_shadow(usleep, 0) != 0) note_symbolic_duration();
  sleep_until(after(current->time, microseconds * microsecond));
  return 0;
}

HEDDLE_EXPORT unsigned sleep(unsigned seconds) {
  HEDDLE_ONLY_IN_RUN(sleep, seconds);
  if (argument_shadow(sleep, 0) != 0) note_symbolic_duration();
  sleep_until(after(current->time, seconds * second));
  return 0;
}

HEDDLE_EXPORT int sched_yield() noexcept {
  HEDDLE_ONLY_IN_RUN(sched_yield);
  current->yielded = true;
  return 0;
}
