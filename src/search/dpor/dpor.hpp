#pragma once

#include <memory>

#include "search/systematic.hpp"

namespace heddle::search {

/// Optimal dynamic partial-order reduction, joined with concolic search.
///
/// Take a prefix and the step `e` that the runner chose after it. In each execution with that prefix, either
/// `e` stays as it is, or some step that conflicts with `e` comes before it. So the search first goes on with
/// `e`. Then it reverses each race of `e` that the runs below `e` show: in place of `e` it puts the steps
/// that happen before the second step of the race (the *carried* steps), and then that step (the *reversed
/// event*). Three rules make each execution come up once:
///
///  1. A race is reversed only if the runner chose its first step. Carried steps and reversed events stay
///     where they are.
///  2. Many runs below `e` show the same race, and only one of them reverses it: the run in which the
///     reversal drops no *departure*. A departure is a reversed event, or an outcome of a choice or decision
///     that is not the first. A decision's later outcome may be dropped only if its earlier outcomes
///     contradict the decisions that stay.
///  3. Commuting steps that go ahead of one step, such as reads ahead of a write, do so in the order of their
///     threads. That step runs straight after each reversed event, so the next race finds it there.
///
/// Example of rules 1 and 3. Thread p writes x, and threads q and r read x. Each thread has this one
/// step, which is written with the thread's name; a star marks a reversed event. The runner picks the lowest
/// thread, and the search takes the deepest task first, and of those the newest.
///
///     run  schedule   race     what becomes of the race
///     1    p q r      p, q     reversed in run 3
///                     p, r     reversed in run 2
///     2    r* p q     r, p     rule 1: r is a reversed event
///                     p, q     rule 3: q may not follow r ahead of p; run 4 has that class
///     3    q* p r     q, p     rule 1
///                     p, r     reversed in run 4, since r may follow q
///     4    q* r* p    q, p     rule 1
///                     r, p     rule 1
///
/// That is one run for each set of readers that can precede the write.
///
/// Example of rule 2. Threads p and s write x, and threads q and r write y.
///
///     run  schedule    race    what becomes of the race
///     1    p q r s     q, r    reversed in run 2
///                      p, s    reversed in run 3, which drops q and r: s does not depend on them
///     2    p r* q s    r, q    rule 1
///                      p, s    rule 2: the reversal would drop r*, and so repeat run 3
///     3    s* p q r    s, p    rule 1
///                      q, r    reversed in run 4
///     4    s* p r* q   r, q    rule 1
///
/// Run 4 does not look at the race of s and p, because run 3 has shown it after the same prefix. If q
/// branched on an input and r were not there, the other side of that branch would be the departure in run 2.
///
/// Rules 1 and 2 follow Abdulla, Atig, Das, Jonsson and Sagonas, "Parsimonious Optimal Dynamic Partial Order
/// Reduction" (CAV 2024), and rule 3 stands in for that paper's sleep sets. The rule for outcomes is the
/// maximal extension of TruSt (Kokologiannakis et al., POPL 2022) and ConDPOR (CONCUR 2025).
///
/// No rule looks at anything but the current path. So there are no sleep sets or wake-up trees, no run is
/// blocked by the search itself, and tasks can run in any order or on any machine.
class Dpor : public SystematicSearch {
 public:
  Dpor(SearchContext& context, Order order) : SystematicSearch(context, order, Spinning::stops) {}

 protected:
  void analyse(const Trace& trace, NewPart new_part) override;
  void complete_test(const Task& task, Test& test) override;
  /// Rule 2 for what a subclass has added to the search.
  virtual bool may_drop_for(const Race& /*race*/) { return true; }

  /// Adds the task that reverses the race, if the rules allow one.
  void consider(const Trace& trace, const Race& race);
  /// For `drops_departure`, once the path has changed from `unchanged` on. No departure lies beyond `last`.
  void note_departures(Position unchanged, Position last);
  /// Rule 2, as far as it needs no solver: for the steps from `first` to before `end` that are not in `past`.
  [[nodiscard]] bool drops_departure(Position first, Position end, Clock past) const;
  /// `past`, for a `Task::detail`.
  std::shared_ptr<const std::vector<Position>> shared(Clock past);
  /// Replaces the path from the task's position on with the events in its past. False if rule 2 forbids that.
  bool carry(const Task& task);

 private:
  bool reverse(const Task& race) override;

  Access access_as_read(Event step);
  bool is_in_thread_order(const Trace& trace, const Race& race, Access access);
  bool drops_later_outcome(const Task& race);
  [[nodiscard]] Event moved_record(Position position, Position first) const;

  /// The reversed event that the step at `position` was made to follow, or `nowhere`.
  [[nodiscard]] Position reversal_before(Position position) const;

  /// The positions of the departures on the path, in order.
  std::vector<Position> departures_;
  /// Successive tasks share their `Task::detail` where they can.
  std::shared_ptr<const std::vector<Position>> last_past_;
  /// The events that a reversal keeps, among those after the first step of the race.
  std::vector<Position> kept_;
  std::vector<PathEvent> carried_;
  std::vector<Event> carried_records_;
  std::vector<solver::ExprId> constraints_;
  std::vector<solver::ExprId> query_;
};

/// One execution for each pair of input path and Mazurkiewicz class; dpor.cpp has the algorithm.
std::unique_ptr<Strategy> make_dpor(SearchContext& context);
std::unique_ptr<Strategy> make_dpor(SearchContext& context, Order order);

}  // namespace heddle::search
