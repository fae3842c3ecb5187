#include "support/deadline.hpp"

#include <csignal>

namespace heddle::inline support {
namespace {

/// When the first signal came.
std::atomic<Clock::time_point> interrupted_at;

void on_signal(int number) {
  // `timeout` and its like signal the process and then its group, which is one request and not two.
  constexpr std::chrono::milliseconds same_request{300};
  if (!interrupted()) interrupted_at = Clock::now();
  if (Clock::now() - interrupted_at.load() < same_request) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool interrupted() { return interrupted_at.load() != Clock::time_point{}; }

bool Deadline::is_overdue(Clock::time_point now) const {
  constexpr std::chrono::milliseconds grace{250};
  return now - grace >= when() || (interrupted() && now - grace >= interrupted_at.load());
}

}  // namespace heddle::inline support
