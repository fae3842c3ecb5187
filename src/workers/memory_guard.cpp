#include "workers/memory_guard.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>

#include "runner/memory_use.hpp"

namespace heddle::workers {
namespace {

constexpr std::uint64_t runs_between_counts = 16;
constexpr std::chrono::milliseconds time_between_looks(20);

}  // namespace

MemoryGuard::MemoryGuard(const solver::Solver& solver, findings::ProgramUnderTest& program)
    : solver_(solver), program_(program) {
  program.stop_runs_if([this] {
    measure_program();
    return look_for_overrun();
  });
}

void MemoryGuard::measure_program() {
  if (cap_ != 0) program_bytes_ = program_.private_bytes(/*exact_above=*/cap_ / 2);
}

std::uint64_t MemoryGuard::bytes_used() const { return runner::private_bytes_of(getpid()) + program_bytes_; }

void MemoryGuard::begin(std::uint64_t cap) {
  cap_ = cap;
  has_seen_overrun_ = false;
}

bool MemoryGuard::look_for_overrun() {
  if (cap_ == 0 || has_seen_overrun_) return has_seen_overrun_;
  const Clock::time_point now = Clock::now();
  if (now < next_look_for_overrun_.load()) return false;
  next_look_for_overrun_ = now + time_between_looks;
  if (bytes_used() > cap_) has_seen_overrun_ = true;
  return has_seen_overrun_;
}

bool MemoryGuard::should_free(Clock::time_point now) {
  runs_++;
  if (runs_ % runs_between_counts == 0 && solver_.bytes_used() > solver_limit_) return true;
  if (cap_ == 0 || now < next_look_) return false;
  next_look_ = now + time_between_looks;
  measure_program();
  // Tables grow by doubling, so half of the room is all that can be used safely.
  return bytes_used() > (needed_ + cap_) / 2;
}

bool MemoryGuard::has_room() {
  malloc_trim(0);
  solver_limit_ = std::max(usual_solver_bytes, 2 * solver_.bytes_used());
  measure_program();
  needed_ = bytes_used();
  // With less to spare, the search would do little but free memory.
  const std::uint64_t spare = cap_ / 8;
  return cap_ == 0 || needed_ < cap_ - spare;
}

}  // namespace heddle::workers
