#pragma once

#include <atomic>
#include <chrono>

namespace heddle::inline support {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point after(Seconds time) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
}

/// From now on, Ctrl-C and SIGTERM only ask the search to stop. A second Ctrl-C ends heddle at once.
void catch_interrupts();
bool interrupted();

/// Any thread may use a deadline.
class Deadline {
 public:
  void set(Clock::time_point when) { when_ = when; }
  [[nodiscard]] Clock::time_point when() const { return when_; }
  /// Nothing more should be started. An interrupt counts too.
  [[nodiscard]] bool passed() const { return Clock::now() >= when() || interrupted(); }
  /// The deadline passed a moment ago, so what is still going on should be cut.
  [[nodiscard]] bool is_overdue(Clock::time_point now = Clock::now()) const;

 private:
  std::atomic<Clock::time_point> when_ = Clock::time_point::max();
};

}  // namespace heddle::inline support
