#include "runtime/kernel/time.hpp"

#include <cerrno>

#include "runtime/access/plain.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// What the clocks show as a run begins: a day in November 2023, and a machine that has been up a while.
constexpr Time calendar_origin = 1'700'000'000 * second;
constexpr Time uptime_origin = 1000 * second;

/// Readings draw apart, so that a loop which watches the clock comes to its end. The time between two starts
/// at a microsecond, and doubles this often and at most this many times.
constexpr unsigned readings_per_doubling = 8;
constexpr unsigned max_doublings = 14;

Time origin_of(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI: return calendar_origin;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID: return 0;
    default: return uptime_origin;
  }
}

/// How long a wait is changes only later readings, so the present value of an input will do.
void note_symbolic_duration() {
  add_assumption(AssumptionKind::wait_as_long_as_tried);
  forbid_checkpoints();
}

Time nanoseconds_in(const timespec* time) {
  const auto field = [&](const long& member) -> __int128 {
    const Value value = load(calling_site(), {address_of(&member), sizeof member}, address_of(time));
    if (value.shadow != 0) note_symbolic_duration();
    return static_cast<Time>(value.word());
  };
  const __int128 seconds = field(time->tv_sec);
  const __int128 nanoseconds = field(time->tv_nsec);
  return static_cast<Time>(std::clamp<__int128>(seconds * second + nanoseconds, 0, for_ever));
}

Time after(Time start, Time duration) { return duration >= century ? for_ever : start + duration; }

Time read_clock(clockid_t clock) {
  std::uint32_t& readings = part<ClockReadings>().threads[current()].count;
  if (readings == 0) add_assumption(AssumptionKind::one_clock_sequence);
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  current_clock().advance_to(current_time() +
                             (microsecond << std::min(readings / readings_per_doubling, max_doublings)));
  readings++;
  return origin_of(clock) + current_time();
}

}  // namespace

Time deadline_at(clockid_t clock, const timespec* when) {
  return after(0, nanoseconds_in(when) - origin_of(clock));
}

Time deadline_after(const timespec* duration) {
  const Time start = current_time();
  return after(start, nanoseconds_in(duration));
}

void sleep_until(Time deadline) {
  perform(calling_site(), {.visibility = Visibility::never, .is_cancellation_point = true});
  wait_until(deadline);
  yield();
}

int sleep_for(Time duration, Shadow shadow) {
  if (shadow != 0) note_symbolic_duration();
  sleep_until(after(current_time(), duration));
  return 0;
}

int sleep_on_clock(clockid_t clock, int flags, const timespec* when) {
  const Time deadline = (flags & TIMER_ABSTIME) != 0 ? deadline_at(clock, when) : deadline_after(when);
  if (!is_valid(*when) || when->tv_sec < 0) return EINVAL;
  sleep_until(deadline);
  return 0;
}

int give_way() {
  yield();
  return 0;
}

int get_clock_time(clockid_t clock, timespec* result) {
  const Time now = read_clock(clock);
  store_result(&result->tv_sec, now / second);
  store_result(&result->tv_nsec, now % second);
  return 0;
}

int get_time_of_day(timeval* result, void* zone) {
  const Time now = read_clock(CLOCK_REALTIME);
  store_result(&result->tv_sec, now / second);
  store_result(&result->tv_usec, now % second / microsecond);
  if (zone != nullptr) store_result(static_cast<Word*>(zone), Word{0});
  return 0;
}

time_t get_seconds(time_t* result) {
  const time_t now = read_clock(CLOCK_REALTIME) / second;
  if (result != nullptr) store_result(result, now);
  return now;
}

clock_t get_processor_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID) / microsecond; }

}  // namespace heddle::rt::inline kernel
