#pragma once

#include <vector>

#include "search/systematic.hpp"

namespace heddle::search {

/// Concolic search with race detection and flipping: Sen and Agha, "Concolic Testing of Sequential and
/// Concurrent Programs", sections 5.1 to 5.4. Where a step races with a later one, its thread is postponed at
/// that point, and sleeps until a step conflicts with it, so that no race is flipped back.
///
/// The paper's pseudocode misses behaviours. These are the fixes:
///  - It hands the postponed thread's place to the lowest enabled thread, and stops once a thread tried there
///    races with nothing. That thread may have nothing to do with the race, which then never flips. Here the
///    place goes to a thread that can start the steps that lead to the race's second half, unless such a
///    thread has been tried or sleeps (the source sets of Abdulla, Aronis, Jonsson and Sagonas, POPL 2014).
///  - It assumes that no run deadlocks, and sees races only between steps that ran. A lock that a thread is
///    still waiting for when the run ends races too; see `RaceFinder`.
///  - A step may have several outcomes, such as which waiter it wakes, and each is tried.
///
/// A sleep set depends only on the order in which tasks were made, so tasks can run in any order.
class Flip : public SystematicSearch {
 public:
  Flip(SearchContext& context, Order order, Spinning spinning) : SystematicSearch(context, order, spinning) {}

 protected:
  void analyse(const Trace& trace, NewPart new_part) override;
  virtual void flip(const Trace& trace, const Race& race);
  /// Whether a thread that was tried first at `position` sleeps in the runs that try others there.
  [[nodiscard]] virtual bool sleeps(Position /*position*/, const Sibling& /*sibling*/) const { return true; }

  /// The steps that can come first, in place of the race's first step, on the way to its second step.
  std::span<const Event* const> initials(const Trace& trace, const Race& race);
  /// Whether `thread` has been tried at `position`, or need not be.
  bool is_settled(const Trace& trace, Position position, ThreadId thread);
  /// Adds the task of taking `step` at `position`.
  void try_instead(const Trace& trace, Position position, const Event& step, bool may_block);

 private:
  bool reverse(const Task& race) override;
  void complete_task(Task& outcome) override;
  bool is_independent(const Task& task) override;
  void complete_test(const Task& task, Test& test) override;

  void update_sleep_sets(const Trace& trace, Position from);
  [[nodiscard]] std::span<const Sibling> asleep_before(Position position) const;

  /// The sleep set before each event of the last run and after its last event, one after the other.
  std::vector<Sibling> sleepers_;
  std::vector<std::size_t> sleep_set_ends_{0};
  std::vector<const Event*> initials_;
};

}  // namespace heddle::search
