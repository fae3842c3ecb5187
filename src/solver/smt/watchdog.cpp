#include "solver/smt/watchdog.hpp"

namespace heddle::solver {

Watchdog::Watchdog(std::function<bool()> should_stop, std::function<void()> interrupt)
    : should_stop_(std::move(should_stop)),
      interrupt_(std::move(interrupt)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::arm(std::chrono::milliseconds limit) {
  const std::scoped_lock lock(mutex_);
  deadline_ = std::chrono::steady_clock::now() + limit;
  is_armed_ = true;
  has_fired_ = false;
}

bool Watchdog::disarm() {
  const std::scoped_lock lock(mutex_);
  is_armed_ = false;
  return has_fired_;
}

void Watchdog::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds period{25};
  std::unique_lock lock(mutex_);
  while (!stopped_.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
    if (!is_armed_) continue;
    const bool must_stop = std::chrono::steady_clock::now() >= deadline_ || (should_stop_ && should_stop_());
    if (!must_stop) continue;
    has_fired_ = true;
    interrupt_();
  }
}

}  // namespace heddle::solver
