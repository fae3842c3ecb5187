#pragma once

#include <vector>

#include "search/interference/ordering_problem.hpp"
#include "search/interference/schedule_search.hpp"

namespace heddle::search::interference {

/// The paper's TC(I): is there a schedule in which each read of a scenario takes the write that it should?
/// Beyond the paper's forks and locks, it knows joins, read-write locks, semaphores, condition variables,
/// barriers, read-modify-writes, atomic sections, and operations that may fail.
class TemporalConstraints {
 public:
  TemporalConstraints(Forest& forest, unsigned spurious) : builder_(forest), spurious_(spurious) {}

  /// The scenario's actions must be listed.
  solver::Answer check(const Scenario& scenario);

  /// After `sat`.
  [[nodiscard]] const std::vector<Move>& schedule() const { return search_.schedule(); }
  /// After `unsat`: what could lift a minimal unsat core. Empty if no extension can help.
  std::vector<Need> core();
  /// After any check: what could lift any of the constraints.
  [[nodiscard]] const std::vector<Need>& all_needs() const { return problem_->needs; }

 private:
  /// If the kept rules leave no order, keeps only those that were to blame.
  bool narrow_to_blamed();

  OrderingProblemBuilder builder_;
  ScheduleSearch search_;
  unsigned spurious_;
  const OrderingProblem* problem_ = nullptr;
  std::vector<std::uint8_t> is_kept_;
};

}  // namespace heddle::search::interference
