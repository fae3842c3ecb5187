#pragma once

#include <atomic>
#include <chrono>

namespace heddle {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// From now on, Ctrl-C and SIGTERM only ask the search to stop. A second Ctrl-C ends heddle at once.
void catch_interrupts();
bool interrupted();

/// May be asked from any thread.
class Deadline {
 public:
  void set(Clock::time_point when) { when_ = when; }
  void set_after(Seconds time) { set(Clock::now() + std::chrono::duration_cast<Clock::duration>(time)); }
  [[nodiscard]] Clock::time_point when() const { return when_; }
  /// An interrupt counts too.
  [[nodiscard]] bool passed(Clock::time_point now = Clock::now()) const {
    return now >= when() || interrupted();
  }

 private:
  std::atomic<Clock::time_point> when_ = Clock::time_point::max();
};

}  // namespace heddle
