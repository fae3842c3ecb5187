#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace heddle::solver {

/// Interrupts a long computation from a thread of its own. Z3's own time limit knows nothing of Ctrl-C or
/// the search's deadline, and wakes a thread for each query; the watchdog only polls.
class Watchdog {
 public:
  Watchdog(std::function<bool()> should_stop, std::function<void()> interrupt);

  /// From now on, interrupts once `limit` has passed or `should_stop` says so.
  void arm(std::chrono::milliseconds limit);
  /// Returns whether the watchdog has interrupted since `arm`.
  bool disarm();
  [[nodiscard]] bool has_fired() const { return has_fired_; }

 private:
  void watch(const std::stop_token& stop);

  std::function<bool()> should_stop_;
  std::function<void()> interrupt_;
  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::chrono::steady_clock::time_point deadline_;
  bool is_armed_ = false;
  std::atomic<bool> has_fired_ = false;
  std::jthread thread_;
};

}  // namespace heddle::solver
