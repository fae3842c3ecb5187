#include "runtime/kernel/timerfd.hpp"

#include <sys/timerfd.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/time.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// As in Linux, a periodic timer that has expired stands still until it is read. So a timer that nobody reads
/// keeps no thread from a deadlock.
class Timerfd final : public Description {
 public:
  explicit Timerfd(clockid_t id) : Description(DescriptorKind::timerfd), clock(id) {}

  [[nodiscard]] PollEvents readiness() const override { return has_expired_ ? POLLIN : 0; }

  [[nodiscard]] Time next_expiry(Time after) const override {
    return !has_expired_ && expiry_ > after && expiry_ < century ? expiry_ : for_ever;
  }

  [[nodiscard]] Time next_overrun(Time after) const override {
    if (!is_periodic() || expiry_ >= century) return for_ever;
    const Time next = expiry_ + expiries_by(std::max(after, expiry_)) * interval_;
    return next < century ? next : for_ever;
  }

  void look() override {
    touch();
    if (has_expired_ || expiry_ > current_time()) return;
    has_expired_ = true;
    // Whoever sees the expiry learns the time too.
    release();
    notify(readable);
  }

  long receive(Message& message) override {
    if (message.size() < sizeof(Word)) return -EINVAL;
    if (!has_expired_) return -EAGAIN;
    Time count = expiries_by(current_time());
    expiry_ = is_periodic() ? expiry_ + count * interval_ : for_ever;
    has_expired_ = false;
    iovec bytes = {&count, sizeof count};
    MessageQueue result(MessageQueue::Holder::queue);
    result.push({.parts = {&bytes, 1}}, sizeof count);
    result.pop_bytes(message, sizeof count);
    if (is_periodic()) note_new_expiry();
    return sizeof count;
  }

  void set(Time expiry, Time interval) {
    expiry_ = expiry;
    interval_ = interval;
    has_expired_ = false;
    look();
    if (next_expiry(no_wait) != for_ever) note_new_expiry();
  }

  [[nodiscard]] itimerspec setting() const {
    const Time now = current_time();
    Time left = 0;
    if (!has_expired_ && expiry_ != for_ever) left = expiry_ - now;
    if (has_expired_ && is_periodic()) left = interval_ - (now - expiry_) % interval_;
    return {timespec_of(interval_), timespec_of(left)};
  }

  const clockid_t clock;

 private:
  static timespec timespec_of(Time time) { return {time / second, time % second}; }

  [[nodiscard]] bool is_periodic() const { return interval_ != 0; }
  [[nodiscard]] Time expiries_by(Time time) const {
    return is_periodic() ? 1 + (time - expiry_) / interval_ : 1;
  }

  /// `for_ever` unless it is armed.
  Time expiry_ = for_ever;
  Time interval_ = 0;
  bool has_expired_ = false;
};

/// Negative if the `timespec` is malformed.
Time duration_in(const timespec* length) {
  const Time start = current_time();
  const Time end = deadline_after(length);
  if (end == malformed_deadline) return -1;
  return end == for_ever ? century : end - start;
}

Timerfd* timer_of(const Watch& watch) {
  const bool is_timer = watch.description != nullptr && watch.description->kind == DescriptorKind::timerfd;
  return is_timer ? static_cast<Timerfd*>(watch.description) : nullptr;
}

long error_for_no_timer(int descriptor) {
  itimerspec ignored;
  const long error = system_call(SYS_timerfd_gettime, descriptor, &ignored);
  if (error == 0) cut_run(calling_site(), GapKind::not_followed, {"a timerfd that the run has not made"});
  return error;
}

}  // namespace

long make_timerfd(const SystemCall& call) {
  change_descriptors(DescriptorAction::make);
  part<DescriptorWaits>().has_made_timer = true;
  add_assumption(AssumptionKind::one_clock_sequence);
  // The real timer is never armed.
  return install(call.pass_on(), make_description<Timerfd>(call.integer(0)), call.integer(1));
}

long set_timerfd(const SystemCall& call) {
  const int flags = call.integer(1);
  const auto* wanted = pointer_to<const itimerspec>(call[2]);
  if (wanted == nullptr) return -EFAULT;
  const Time interval = duration_in(&wanted->it_interval);
  const Time value = duration_in(&wanted->it_value);
  if ((flags & ~(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)) != 0 || interval < 0 || value < 0)
    return -EINVAL;

  Watch watch = {call.integer(0)};
  DescriptorCall steps({.action = DescriptorAction::set_up, .never_waits = true}, {&watch, 1});
  Timerfd* timer = timer_of(watch);
  if (timer == nullptr) return steps.finish(error_for_no_timer(watch.descriptor));
  const itimerspec old = timer->setting();
  const Time start = (flags & TFD_TIMER_ABSTIME) != 0 ? -origin_of(timer->clock) : current_time();
  timer->set(value == 0 ? for_ever : start + value, interval);
  steps.finish(0);
  if (call[3] != 0) give_result(call[3], old);
  return 0;
}

long get_timerfd(const SystemCall& call) {
  // The time that is left is a reading of the clock.
  get_seconds(nullptr);
  Watch watch = {call.integer(0), readable};
  DescriptorCall steps({.action = DescriptorAction::set_up, .never_waits = true}, {&watch, 1});
  const Timerfd* timer = timer_of(watch);
  if (timer == nullptr) return steps.finish(error_for_no_timer(watch.descriptor));
  if (call[1] == 0) return steps.finish(-EFAULT);
  const itimerspec setting = timer->setting();
  steps.finish(0);
  give_result(call[1], setting);
  return 0;
}

}  // namespace heddle::rt::inline kernel
