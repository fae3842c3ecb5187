#pragma once

#include <atomic>
#include <cstdint>

#include "findings/program_under_test.hpp"
#include "solver/solver.hpp"
#include "support/deadline.hpp"

namespace heddle::workers {

/// Says when a search should free what it can work out again, and when even that is not enough.
///
/// With no cap it goes by the solver's own count, so that a search repeats.
class MemoryGuard {
 public:
  /// While it lives, a run of the program that passes the cap is cut.
  MemoryGuard(const solver::Solver& solver, findings::ProgramUnderTest& program);
  ~MemoryGuard() { program_.stop_runs_if({}); }
  MemoryGuard(const MemoryGuard&) = delete;
  MemoryGuard& operator=(const MemoryGuard&) = delete;

  /// Before each job. The cap is for this process and the program's together; 0 for none.
  void begin(std::uint64_t cap);
  /// For work that cannot pause to free memory, such as one query. Any thread may ask. Once the process
  /// has passed its cap, the answer stays true until the next job.
  [[nodiscard]] bool look_for_overrun();
  [[nodiscard]] bool has_seen_overrun() const { return has_seen_overrun_; }
  /// After each run.
  [[nodiscard]] bool should_free(Clock::time_point now);
  /// After freeing: whether the cap leaves room to go on.
  [[nodiscard]] bool has_room();

 private:
  static constexpr std::size_t usual_solver_bytes = 96 << 20;

  void measure_program();
  [[nodiscard]] std::uint64_t bytes_used() const;

  const solver::Solver& solver_;
  findings::ProgramUnderTest& program_;
  /// As last measured, since only the thread that runs the program may ask it.
  std::atomic<std::uint64_t> program_bytes_ = 0;
  std::size_t solver_limit_ = usual_solver_bytes;
  std::atomic<std::uint64_t> cap_ = 0;
  std::atomic<bool> has_seen_overrun_ = false;
  std::atomic<Clock::time_point> next_look_for_overrun_;
  /// What was in use after memory was last freed.
  std::uint64_t needed_ = 0;
  std::uint64_t runs_ = 0;
  Clock::time_point next_look_;
};

}  // namespace heddle::workers
