#pragma once

#include <cstdint>

#include "solver/solver.hpp"
#include "support/deadline.hpp"

namespace heddle::workers {

/// Says when a search should free what it can work out again, and when even that is not enough.
///
/// With no cap it goes by the solver's own count, so that a search repeats.
class MemoryGuard {
 public:
  explicit MemoryGuard(const solver::Solver& solver) : solver_(solver) {}

  /// For this process; 0 for none.
  void set_cap(std::uint64_t bytes) { cap_ = bytes; }
  /// After each run.
  [[nodiscard]] bool should_free(Clock::time_point now);
  /// After freeing: whether the cap leaves room to go on.
  [[nodiscard]] bool has_room();

 private:
  static constexpr std::size_t usual_solver_bytes = 96 << 20;

  const solver::Solver& solver_;
  std::size_t solver_limit_ = usual_solver_bytes;
  std::uint64_t cap_ = 0;
  /// What was in use after memory was last freed.
  std::uint64_t needed_ = 0;
  std::uint64_t runs_ = 0;
  Clock::time_point next_look_;
};

}  // namespace heddle::workers
