#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

#include "search/interference/ordering_problem.hpp"
#include "solver/solver.hpp"

namespace heddle::search::interference {

/// Looks for an order of a problem's steps that keeps a given set of its rules, with the sink's step last.
///
/// The paper gives each event a timestamp and asks an SMT solver. This class plays the steps on a model of
/// the cells and the synchronisation objects, which also covers semaphores, queues and barriers, and takes
/// microseconds. A write waits until all reads of the old value are done, so how far each thread has come and
/// who waits in a queue determine the state, and each state is searched once. A step that can hinder no other
/// is taken without a choice.
class ScheduleSearch {
 public:
  /// `is_kept` has a flag for each rule. `unknown` if there are too many states.
  solver::Answer run(const OrderingProblem& problem, std::span<const std::uint8_t> is_kept);

  /// After `sat`.
  [[nodiscard]] const std::vector<Move>& schedule() const { return schedule_; }
  /// After `unsat`, a flag for each rule that stood in the way. Those alone leave no order either.
  [[nodiscard]] const std::vector<std::uint8_t>& blamed() const { return blamed_; }

 private:
  using Slot = OrderingProblem::Slot;
  using Operation = OrderingProblem::Operation;

  /// The slots of each path, which follow the problem's own.
  enum PathSlot : std::uint8_t { position, queue, slots_per_path };

  struct Checkpoint {
    std::size_t changes;
    std::size_t moves;
  };

  solver::Answer search();
  void take_independent_steps();
  [[nodiscard]] const OrderingProblem::Step* next_step(std::uint32_t path) const;
  [[nodiscard]] bool is_independent(const Operation& operation) const;
  [[nodiscard]] unsigned alternatives(const OrderingProblem::Step& step) const;
  [[nodiscard]] std::uint64_t state_hash() const;

  /// Leaves the state as it was if the step is blocked.
  bool take(std::uint32_t path, const OrderingProblem::Step& step, unsigned choice, bool blames);
  bool apply(std::uint32_t path, const Operation& operation, unsigned choice);
  bool apply_to_counter(const Operation& operation);
  bool apply_to_queue(std::uint32_t path, const Operation& operation, unsigned choice);
  void wake(Slot object, unsigned first, std::uint32_t count);
  void blame(std::uint32_t path, const Operation& operation);

  [[nodiscard]] bool is_kept(const Operation& operation) const {
    return is_kept_[index(operation.rule)] != 0;
  }
  [[nodiscard]] Slot slot_of(std::uint32_t path, PathSlot slot) const {
    return problem_->state.size() + path * slots_per_path + slot;
  }
  [[nodiscard]] Slot last_write_of(const Operation& operation) const;
  [[nodiscard]] unsigned waiters_at(Slot object) const;
  void set(Slot slot, std::int32_t value);
  [[nodiscard]] Checkpoint checkpoint() const { return {changes_.size(), schedule_.size()}; }
  void go_back(Checkpoint checkpoint);

  const OrderingProblem* problem_ = nullptr;
  std::span<const std::uint8_t> is_kept_;
  std::vector<std::int32_t> state_;
  /// Each slot that was set, with its old value.
  std::vector<std::pair<Slot, std::int32_t>> changes_;
  std::vector<Move> schedule_;
  std::vector<std::uint8_t> blamed_;
  std::unordered_set<std::uint64_t> dead_ends_;
  std::vector<std::uint32_t> waiters_;
};

}  // namespace heddle::search::interference
