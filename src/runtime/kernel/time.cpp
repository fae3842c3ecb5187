#include "runtime/kernel/time.hpp"

#include <cerrno>
#include <optional>

#include "runtime/access/plain.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// As a run begins, the machine has been up a while.
constexpr Time uptime_origin = 1000 * second;

/// Readings draw apart, so that a loop which watches the clock comes to its end. The time between two starts
/// at a microsecond, and doubles this often and at most this many times.
constexpr unsigned readings_per_doubling = 8;
constexpr unsigned max_doublings = 14;
/// Under `Sleeps::order`, how far a thread that watches the clock may get ahead of the last expiry.
constexpr Time longest_lead = millisecond;

/// A negative clock is one of processor time. Above its low bits, it has the complement of a process's or
/// thread's id, in which 0 means the caller's.
constexpr unsigned clock_id_shift = 3;
constexpr clockid_t per_thread_bit = 4;
constexpr clockid_t scheduler_clock_bits = 2;

/// `sysconf(_SC_CLK_TCK)` is 100.
constexpr Time clock_tick = 10 * millisecond;

/// In kilobytes. Any fixed size will do, as long as every run sees the same.
constexpr long peak_resident_size = 4096;

bool counts_processor_time(clockid_t clock) {
  return clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

bool is_per_thread(clockid_t clock) {
  return clock == CLOCK_THREAD_CPUTIME_ID || (clock < 0 && (clock & per_thread_bit) != 0);
}

/// Of a clock that `is_per_thread`. Null if there is no such thread.
const Thread* thread_of(clockid_t clock) {
  const long id = clock < 0 ? ~(clock >> clock_id_shift) : 0;
  if (id == 0) return &current();
  const bool may_exist = id >= process_id && id - process_id < max_threads;
  return may_exist ? thread_named(static_cast<ThreadId>(id - process_id)) : nullptr;
}

bool exists(clockid_t clock) {
  if (is_per_thread(clock)) return thread_of(clock) != nullptr;
  return clock <= CLOCK_BOOTTIME_ALARM || clock == CLOCK_TAI;
}

/// How long a wait is changes only later readings, so the present value of an input will do.
void note_symbolic_duration() {
  add_assumption(AssumptionKind::wait_as_long_as_tried);
  forbid_checkpoints();
}

bool is_below(Value value, Word limit) {
  if (value.shadow == 0) return value.word() < limit;
  const NodeId test = make(Op::ult, value.expression(word_width), constant(limit, word_width));
  return decide(calling_site(), test, Event::check);
}

/// What a negative number of seconds is: to the kernel an error, and to libc's timed waits a time gone by.
enum class Negative : std::uint8_t { malformed, past };

/// Empty if the `timespec` is malformed.
std::optional<Time> nanoseconds_in(const timespec* time, Negative negative) {
  const auto field = [&](const long& member) {
    const Value value = load(calling_site(), {address_of(&member), sizeof member}, address_of(time));
    if (value.shadow != 0) note_symbolic_duration();
    return value;
  };
  const Value seconds = field(time->tv_sec);
  const Value nanoseconds = field(time->tv_nsec);
  if (!is_below(nanoseconds, second)) return std::nullopt;
  if (negative == Negative::malformed && !is_below(seconds, Word{INT64_MAX} + 1)) return std::nullopt;
  const __int128 total = __int128{static_cast<Time>(seconds.word())} * second + nanoseconds.word();
  return static_cast<Time>(std::clamp<__int128>(total, 0, for_ever));
}

Time after(Time start, Time duration) { return duration >= century ? for_ever : start + duration; }

Time deadline_on(clockid_t clock, const timespec* when, Negative negative) {
  const std::optional<Time> reading = nanoseconds_in(when, negative);
  return reading ? after(0, *reading - origin_of(clock)) : malformed_deadline;
}

void use_processor(Time duration) {
  ClockReadings::Usage*& latest = part<ClockReadings>().threads[current()].latest_usage;
  const std::uint32_t tick = current_clock()[current().rank];
  if (latest == nullptr || latest->tick != tick)
    latest = &run_arena().copy(ClockReadings::Usage{tick, latest != nullptr ? latest->total : 0, latest});
  latest->total += duration;
}

/// Only what happens before the running thread counts, so that equivalent schedules agree.
Time processor_time_of(const Thread& thread) {
  const ClockReadings::Usage* usage = part<ClockReadings>().threads[thread].latest_usage;
  while (usage != nullptr && usage->tick > current_clock()[thread.rank]) usage = usage->earlier;
  return usage != nullptr ? usage->total : 0;
}

/// What the clock shows now.
Time shown_by(clockid_t clock) {
  if (!counts_processor_time(clock)) return origin_of(clock) + current_time();
  if (is_per_thread(clock)) return processor_time_of(*thread_of(clock));
  Time total = 0;
  for (const Thread& thread : threads_of_run()) total += processor_time_of(thread);
  return total;
}

/// Whether the running thread has only looked at memory, or given way, since that many events.
bool has_only_waited_since(std::uint32_t events) {
  bool has_waited = scheduled(current()).has_yielded;
  for (const Event& event : recorded().events.view().subspan(events)) {
    if (event.thread != current().id || !event.is_step()) continue;
    if (event.access > Access::read) return false;
    has_waited = true;
  }
  return has_waited;
}

/// Under `Sleeps::order`, a loop that watches the clock is a time-out too, and must not run ahead of the
/// others.
void pass_reading_time(Time duration) {
  const Time end = current_time() + duration;
  if (orders_sleeps()) {
    std::uint32_t& events = part<ClockReadings>().threads[current()].events;
    if (end - part<Expiries>().now > longest_lead && has_only_waited_since(events))
      sleep_to(calling_site(), end, /*is_cancellable=*/false);
    events = recorded().events.size;
  }
  current_clock().advance_to(end);
}

/// Under `Sleeps::order`, other threads have to sit through the time by which readings draw apart. A thread
/// that sleeps between readings, as one that calibrates a clock does, can do without that unless it goes on
/// for long.
bool can_start_readings_over() {
  if (!orders_sleeps() || part<Expiries>().now >= second) return false;
  const std::uint32_t last_reading = part<ClockReadings>().threads[current()].events;
  return std::ranges::any_of(recorded().events.view().subspan(last_reading), [](const Event& event) {
    return event.kind == EventKind::expire && event.thread == current().id &&
           event.after - event.before >= millisecond;
  });
}

Time read_clock(clockid_t clock) {
  std::uint32_t& readings = part<ClockReadings>().threads[current()].count;
  if (readings == 0) add_assumption(AssumptionKind::one_clock_sequence);
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  if (can_start_readings_over()) readings = 0;
  const Time duration = microsecond << std::min(readings / readings_per_doubling, max_doublings);
  pass_reading_time(duration);
  use_processor(duration);
  readings++;
  return shown_by(clock);
}

/// Of a sleep that a signal has ended, perhaps in a thread that was held up before it began.
Time time_left_until(Time deadline) {
  return std::max<Time>(std::min(deadline, century) - current_time(), 1);
}

int sleep_relatively(const timespec* duration, timespec* left) {
  const Time deadline = deadline_after(duration);
  const int error = sleep_until(deadline);
  if (error != EINTR || left == nullptr) return error;
  const Time rest = time_left_until(deadline);
  store_result(&left->tv_sec, rest / second);
  store_result(&left->tv_nsec, rest % second);
  return error;
}

}  // namespace

Time origin_of(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI: return calendar_origin();
    default: return uptime_origin;
  }
}

void store_time(timeval* result, Time time) {
  store_result(&result->tv_sec, time / second);
  store_result(&result->tv_usec, time % second / microsecond);
}

Time deadline_at(clockid_t clock, const timespec* when) { return deadline_on(clock, when, Negative::past); }

Time deadline_after(const timespec* duration) {
  const Time start = current_time();
  const std::optional<Time> length = nanoseconds_in(duration, Negative::malformed);
  return length ? after(start, *length) : malformed_deadline;
}

int sleep_until(Time deadline) {
  if (deadline == malformed_deadline) return EINVAL;
  if (deadline > current_time() && has_interruption_fault(calling_site())) return EINTR;
  while (!sleep_to(calling_site(), deadline, /*is_cancellable=*/true))
    if (!restarts_after_signal(calling_site(), Restart::never)) return EINTR;
  yield();
  return 0;
}

int sleep_for(Time duration, Shadow shadow) {
  if (shadow != 0) note_symbolic_duration();
  return sleep_until(after(current_time(), duration));
}

unsigned sleep_for_seconds(unsigned count, Shadow shadow) {
  const Time end = current_time() + count * second;
  return sleep_for(count * second, shadow) == 0 ? 0 : time_left_until(end) / second;
}

int sleep_on_clock(clockid_t clock, int flags, const timespec* when, timespec* left) {
  if (!exists(clock) || clock == CLOCK_THREAD_CPUTIME_ID) return EINVAL;
  if (clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_MONOTONIC_COARSE)
    return ENOTSUP;
  if (counts_processor_time(clock))
    cut_run(calling_site(), GapKind::not_followed, {"a sleep on a clock of processor time"});
  const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
  if (!is_absolute) return sleep_relatively(when, left);
  const Time deadline = deadline_on(clock, when, Negative::malformed);
  // The next round of a loop would not sleep as long.
  if (orders_sleeps() && deadline > current_time()) note_progress();
  return sleep_until(deadline);
}

int give_way() {
  yield();
  return 0;
}

int get_clock_time(clockid_t clock, timespec* result) {
  if (!exists(clock)) return EINVAL;
  const Time now = read_clock(clock);
  store_result(&result->tv_sec, now / second);
  store_result(&result->tv_nsec, now % second);
  return 0;
}

int get_time_of_day(timeval* result, void* zone) {
  if (result != nullptr) store_time(result, read_clock(CLOCK_REALTIME));
  if (zone != nullptr) store_result(static_cast<Word*>(zone), Word{0});
  return 0;
}

time_t get_seconds(time_t* result) {
  const time_t now = read_clock(CLOCK_REALTIME) / second;
  if (result != nullptr) store_result(result, now);
  return now;
}

clock_t get_processor_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID) / microsecond; }

std::uint64_t count_cycles() {
  constexpr Time cycles_per_nanosecond = 2;
  return read_clock(CLOCK_MONOTONIC) * cycles_per_nanosecond;
}

int get_usage(int who, rusage* result) {
  if (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN) return EINVAL;
  fill_bytes(calling_site(), {address_of(result), sizeof *result}, {});
  if (who == RUSAGE_CHILDREN) return 0;
  const clockid_t clock = who == RUSAGE_THREAD ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID;
  store_time(&result->ru_utime, read_clock(clock));
  store_result(&result->ru_maxrss, peak_resident_size);
  return 0;
}

clock_t get_process_times(tms* result) {
  const Time now = read_clock(CLOCK_MONOTONIC);
  if (result != nullptr) {
    fill_bytes(calling_site(), {address_of(result), sizeof *result}, {});
    store_result(&result->tms_utime, shown_by(CLOCK_PROCESS_CPUTIME_ID) / clock_tick);
  }
  return now / clock_tick;
}

clockid_t processor_clock_of(const Thread& thread) {
  const long id = process_id + index(thread.id);
  return static_cast<clockid_t>(~id << clock_id_shift | per_thread_bit | scheduler_clock_bits);
}

}  // namespace heddle::rt::inline kernel
