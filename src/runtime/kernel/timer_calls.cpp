#include "runtime/kernel/timer_calls.hpp"

#include <sys/time.h>

#include <cerrno>
#include <utility>

#include "runtime/access/plain.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// By `ITIMER_REAL` and its like.
constexpr int interval_signals[] = {SIGALRM, SIGVTALRM, SIGPROF};

/// As an `itimerspec`. A timer is disarmed if it has no time left.
struct Setting {
  Time left = 0;
  Time interval = 0;
};

Timer& add_timer(const Timer& timer) {
  Timer& added = run_arena().copy(timer);
  added.signal.is_shared = true;
  added.next = part<Timers>().all;
  part<Timers>().all = &added;
  return added;
}

/// Null if there is none.
Timer* find_timer(int id) {
  Timer* timer = part<Timers>().all;
  while (timer != nullptr && timer->id != id) timer = timer->next;
  return timer;
}

Timer* find_posix_timer(int id) { return id >= 0 ? find_timer(id) : nullptr; }

Timer& interval_timer(int which) {
  const int id = -1 - which;
  if (Timer* timer = find_timer(id)) return *timer;
  return add_timer({.id = id,
                    .clock = which == ITIMER_REAL ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID,
                    .signal = {.number = interval_signals[which], .code = SI_KERNEL}});
}

/// One step, in which `action` may read and change any timer. Returns what that does.
template <class Action>
long use_timers(Action action) {
  long result = 0;
  perform(calling_site(), effect_on_timers({ProcessAction::use_timer}), [&](Operation& /*operation*/) {
    settle_silent_timers();
    result = action();
    update_timers();
  });
  forbid_checkpoints();
  start_tickers();
  return result;
}

/// `least` is what Linux shows of a timer that is late.
Setting setting_of(const Timer& timer, Time least) {
  if (!timer.deadline) return {.interval = timer.interval};
  Time left = std::min(*timer.deadline, century);
  if (!runs_on_processor_time(timer)) left -= current_time();
  const bool has_begun_next_period = timer.pending != nullptr && timer.interval != 0 && left <= 0;
  if (has_begun_next_period && timer.id < 0) return {.interval = timer.interval};
  if (has_begun_next_period) left = timer.interval + left % timer.interval;
  return {std::max(left, least), timer.interval};
}

/// `deadline` replaces the time that is left, for a setting in absolute time.
void arm(Timer& timer, Setting setting, std::optional<Time> deadline = {}) {
  if (Signal* signal = std::exchange(timer.pending, nullptr)) {
    signal->timer = nullptr;
    // Since 6.13, Linux takes back the signal of a POSIX timer's earlier setting.
    if (timer.id >= 0) remove_signal(*signal);
  }
  timer.signal.site = calling_site();
  timer.overruns = 0;
  timer.interval = setting.left != 0 ? setting.interval : 0;
  const Time start = runs_on_processor_time(timer) ? 0 : current_time();
  timer.deadline = deadline.value_or(setting.left >= century ? for_ever : start + setting.left);
  if (setting.left == 0) timer.deadline.reset();
}

/// Empty if it is malformed.
std::optional<Time> duration_in(const timespec* duration) {
  const Time start = current_time();
  const Time end = deadline_after(duration);
  if (end == malformed_deadline) return std::nullopt;
  return end == for_ever ? century : end - start;
}

std::optional<Time> duration_in(const timeval* duration) {
  const auto [seconds, microseconds] = field_at(duration);
  if (seconds < 0 || microseconds < 0 || microseconds >= second / microsecond) return std::nullopt;
  return seconds >= century / second ? century : seconds * second + microseconds * microsecond;
}

template <class Times>
std::optional<Setting> load_setting(const Times* times) {
  const std::optional<Time> left = duration_in(&times->it_value);
  const std::optional<Time> interval = duration_in(&times->it_interval);
  if (!left || !interval) return std::nullopt;
  return Setting{*left, *interval};
}

void store_setting(itimerspec* result, Setting setting) {
  store_result(&result->it_value.tv_sec, setting.left / second);
  store_result(&result->it_value.tv_nsec, setting.left % second);
  store_result(&result->it_interval.tv_sec, setting.interval / second);
  store_result(&result->it_interval.tv_nsec, setting.interval % second);
}

void store_setting(itimerval* result, Setting setting) {
  store_time(&result->it_value, setting.left);
  store_time(&result->it_interval, setting.interval);
}

/// Returns 0, or the error number.
int check_clock(clockid_t clock) {
  if (clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_MONOTONIC_COARSE)
    return ENOTSUP;
  if (clock == CLOCK_REALTIME_ALARM || clock == CLOCK_BOOTTIME_ALARM)
    add_assumption(AssumptionKind::requests_granted);
  return clock <= CLOCK_BOOTTIME_ALARM || clock == CLOCK_TAI ? 0 : EINVAL;
}

Notification load_notification(const sigevent* event, decltype(Notification::start) start) {
  Notification notification = {start, field_at(&event->sigev_notify_function), usual_stack_size};
  if (const pthread_attr_t* attributes = field_at(&event->sigev_notify_attributes)) {
    access_buffer({address_of(attributes), sizeof *attributes}, Mode::read);
    pthread_attr_getstacksize(attributes, &notification.stack_size);
  }
  return notification;
}

/// Returns false if the event is not valid.
bool load_event(Timer& timer, const sigevent* event, decltype(Notification::start) start) {
  const int notify = field_at(&event->sigev_notify);
  if (notify == SIGEV_NONE) return true;
  timer.signal.value = load_argument({address_of(&event->sigev_value), sizeof(sigval)});
  // To the kernel, that is just a signal.
  if (notify == SIGEV_THREAD && start != nullptr) {
    timer.notification = load_notification(event, start);
    return true;
  }
  if (notify == SIGEV_THREAD_ID) {
    timer.signal.target = thread_with_id(field_at(&event->_sigev_un._tid));
    if (timer.signal.target == nullptr) return false;
  } else if (notify != SIGEV_SIGNAL && notify != SIGEV_THREAD) {
    return false;
  }
  timer.signal.number = field_at(&event->sigev_signo);
  return is_signal(timer.signal.number);
}

bool is_interval_timer(int which) { return which >= ITIMER_REAL && which <= ITIMER_PROF; }

/// Returns the earlier setting.
Setting exchange_interval_timer(int which, std::optional<Setting> wanted) {
  Setting old;
  use_timers([&] {
    old = setting_of(interval_timer(which), microsecond);
    if (wanted) arm(interval_timer(which), *wanted);
    return 0;
  });
  return old;
}

}  // namespace

long create_timer(clockid_t clock, const sigevent* event, decltype(Notification::start) start) {
  if (const int error = check_clock(clock)) return -error;
  Timer timer = {.clock = clock, .signal = {.number = event == nullptr ? SIGALRM : 0, .code = SI_TIMER}};
  if (event != nullptr && !load_event(timer, event, start)) return -EINVAL;
  return use_timers([&] {
    timer.id = part<Timers>().next_id;
    part<Timers>().next_id++;
    timer.signal.timer_id = timer.id;
    if (event == nullptr) timer.signal.value = {static_cast<Word>(timer.id)};
    return add_timer(timer).id;
  });
}

long create_kernel_timer(const SystemCall& call) {
  const long id = create_timer(call.integer(0), pointer_to<const sigevent>(call[1]), nullptr);
  if (id < 0) return id;
  give_result(call[2], static_cast<int>(id));
  return 0;
}

long delete_timer(const SystemCall& call) {
  return use_timers([&] {
    Timer* timer = find_posix_timer(call.integer(0));
    if (timer == nullptr) return -EINVAL;
    arm(*timer, {});
    timer->id = INT_MIN;
    return 0;
  });
}

long set_timer(const SystemCall& call) {
  const auto* times = pointer_to<const itimerspec>(call[2]);
  const std::optional<Setting> wanted = times != nullptr ? load_setting(times) : std::nullopt;
  if (!wanted) return -EINVAL;
  // The clock of a timer never changes, and its id cannot be known before it is made.
  const Timer* known = find_posix_timer(call.integer(0));
  std::optional<Time> deadline;
  if ((call[1] & TIMER_ABSTIME) != 0)
    deadline = deadline_at(known != nullptr ? known->clock : 0, &times->it_value);
  Setting old;
  const long result = use_timers([&] {
    Timer* timer = find_posix_timer(call.integer(0));
    if (timer == nullptr) return -EINVAL;
    old = setting_of(*timer, 1);
    arm(*timer, *wanted, runs_on_processor_time(*timer) ? std::nullopt : deadline);
    return 0;
  });
  if (result == 0 && call[3] != 0) store_setting(pointer_to<itimerspec>(call[3]), old);
  return result;
}

long get_timer(const SystemCall& call) {
  // A loop may watch a timer as it would a clock.
  get_seconds(nullptr);
  Setting setting;
  const long result = use_timers([&] {
    const Timer* timer = find_posix_timer(call.integer(0));
    if (timer != nullptr) setting = setting_of(*timer, 1);
    return timer != nullptr ? 0 : -EINVAL;
  });
  if (result == 0) store_setting(pointer_to<itimerspec>(call[1]), setting);
  return result;
}

long get_overruns(const SystemCall& call) {
  return use_timers([&] {
    const Timer* timer = find_posix_timer(call.integer(0));
    return timer != nullptr ? timer->overruns : -EINVAL;
  });
}

long set_alarm(const SystemCall& call) {
  const Time seconds = static_cast<unsigned>(call[0]);
  const Time left = exchange_interval_timer(ITIMER_REAL, Setting{seconds * second}).left;
  if (left == 0) return 0;
  // Linux rounds to the nearest second, but zero would mean that there was no alarm.
  return std::max<Time>((left + second / 2) / second, 1);
}

long set_interval_timer(const SystemCall& call) {
  if (!is_interval_timer(call.integer(0))) return -EINVAL;
  const std::optional<Setting> wanted =
      call[1] != 0 ? load_setting(pointer_to<const itimerval>(call[1])) : Setting{};
  if (!wanted) return -EINVAL;
  const Setting old = exchange_interval_timer(call.integer(0), wanted);
  if (call[2] != 0) store_setting(pointer_to<itimerval>(call[2]), old);
  return 0;
}

long get_interval_timer(const SystemCall& call) {
  if (!is_interval_timer(call.integer(0))) return -EINVAL;
  get_seconds(nullptr);
  store_setting(pointer_to<itimerval>(call[1]), exchange_interval_timer(call.integer(0), std::nullopt));
  return 0;
}

}  // namespace heddle::rt::inline kernel
