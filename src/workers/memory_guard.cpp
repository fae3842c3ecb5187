#include "workers/memory_guard.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace heddle::workers {
namespace {

constexpr std::uint64_t runs_between_counts = 16;
constexpr std::chrono::milliseconds time_between_looks(20);

/// Resident, and neither a file's nor shared with the program.
std::uint64_t private_bytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> shared;
  return (resident - std::min(resident, shared)) * sysconf(_SC_PAGESIZE);
}

}  // namespace

void MemoryGuard::begin(std::uint64_t cap) {
  cap_ = cap;
  has_seen_overrun_ = false;
}

bool MemoryGuard::look_for_overrun() {
  if (cap_ == 0 || has_seen_overrun_) return has_seen_overrun_;
  const Clock::time_point now = Clock::now();
  if (now < next_look_for_overrun_.load()) return false;
  next_look_for_overrun_ = now + time_between_looks;
  if (private_bytes() > cap_) has_seen_overrun_ = true;
  return has_seen_overrun_;
}

bool MemoryGuard::should_free(Clock::time_point now) {
  runs_++;
  if (runs_ % runs_between_counts == 0 && solver_.bytes_used() > solver_limit_) return true;
  if (cap_ == 0 || now < next_look_) return false;
  next_look_ = now + time_between_looks;
  // Tables grow by doubling, so half of the room is all that can be used safely.
  return private_bytes() > (needed_ + cap_) / 2;
}

bool MemoryGuard::has_room() {
  malloc_trim(0);
  solver_limit_ = std::max(usual_solver_bytes, 2 * solver_.bytes_used());
  needed_ = private_bytes();
  // With less to spare, the search would do little but free memory.
  const std::uint64_t spare = cap_ / 8;
  return cap_ == 0 || needed_ < cap_ - spare;
}

}  // namespace heddle::workers
