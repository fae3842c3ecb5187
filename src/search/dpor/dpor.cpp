#include "search/dpor/dpor.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "search/dpor/reversed_access.hpp"
#include "search/flip/bounded.hpp"
#include "search/systematic.hpp"
#include "support/check.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExprId;

/// Orders threads by their names, because two workers may number the same threads differently.
bool precedes(std::span<const ThreadName> names, ThreadId a, ThreadId b) {
  if (a == ThreadId::main || b == ThreadId::main) return b != ThreadId::main;
  const ThreadName first = names[index(a)];
  const ThreadName second = names[index(b)];
  return first.creator == second.creator ? first.ordinal < second.ordinal
                                         : precedes(names, first.creator, second.creator);
}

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
class Dpor final : public SystematicSearch {
 public:
  Dpor(SearchContext& context, Order order) : SystematicSearch(context, order, Spinning::stops) {}

 private:
  void analyse(const Trace& trace, NewPart new_part) override;
  bool reverse(const Task& race) override;
  void complete_test(const Task& task, Test& test) override;

  void consider(const Trace& trace, const Race& race);
  Access access_as_read(Event step);
  [[nodiscard]] bool drops_departure(const Race& race) const;
  bool is_in_thread_order(const Trace& trace, const Race& race, Access access);
  bool drops_later_outcome(const Task& race);

  /// The last step before `position`, or `nowhere`.
  [[nodiscard]] Position step_before(Position position) const;
  /// The reversed event that the step at `position` was made to follow, or `nowhere`.
  [[nodiscard]] Position reversal_before(Position position) const;

  /// The positions of the departures on the path, in order.
  std::vector<Position> departures_;
  /// Successive tasks share their `Task::detail` where they can.
  std::shared_ptr<const std::vector<Position>> last_past_;
  /// The events that a reversal keeps, among those after the first step of the race.
  std::vector<Position> kept_;
  std::vector<PathEvent> carried_;
  std::vector<ExprId> constraints_;
  std::vector<ExprId> query_;
};

void Dpor::analyse(const Trace& trace, NewPart new_part) {
  while (!departures_.empty() && departures_.back() >= new_part.unchanged) departures_.pop_back();
  for (Position position = new_part.unchanged; position < path_.size() && position <= new_part.first;
       position++) {
    const PathEvent& event = path_[position];
    if (event.role == PathEvent::Role::reversed || event.outcome > 0) departures_.push_back(position);
  }
  races_.find(trace, new_part, [this, &trace](const Race& race) { consider(trace, race); });
}

void Dpor::consider(const Trace& trace, const Race& race) {
  HEDDLE_CHECK(race.first < race.shown_by && path_[race.first].is_step());
  const Event& first = trace.events[race.first];
  const Event& second = race.second;
  if (races_.treat_attempt_as_write(trace, race)) start_over_with_more_conflicts();
  if (path_[race.first].role != PathEvent::Role::chosen || drops_departure(race)) return;

  const std::optional<Access> known_access = access_ahead_of(trace, race);
  Access access = known_access.value_or(Access::write);
  if (access == Access::read) access = access_as_read(second);
  if (!is_in_thread_order(trace, race, access)) return;
  // If the attempt should fail, it would break rule 3, and its run would repeat another.
  const bool may_fail_out_of_order = !known_access && access_as_read(second) == Access::read &&
                                     !is_in_thread_order(trace, race, Access::read);
  if (may_fail_out_of_order && races_.order().treat_as_write(second.footprint))
    start_over_with_more_conflicts();

  // After a write to all that `first` touches, later reversals come after this one in any case, so rule 3
  // needs no follower.
  const bool may_block_first = acquires(first) && !is_bounded_section(second);
  const bool ends_chain =
      access == Access::everything || (access == Access::write && (hides(second, first) || may_block_first));
  Task task{
      .kind = Task::Kind::race,
      .may_block = race.may_block,
      .step = second.intent == EventKind::lock_shared && acquires(first) ? second.intent : EventKind::read,
      .follower = ends_chain ? ThreadId::none : first.thread,
      .position = race.first,
      .move = {second.thread, 0, second.site}};
  if (race.shown_by > race.first + 1) {
    if (!last_past_ || !std::ranges::equal(*last_past_, race.past))
      last_past_ = std::make_shared<std::vector<Position>>(race.past.begin(), race.past.end());
    task.detail = last_past_;
  }
  add(std::move(task), race.shown_by);
}

/// The step's access if the step only reads, which is a write where `treat_as_write` says so.
Access Dpor::access_as_read(Event step) {
  step.access = Access::read;
  return races_.order().access_of(step);
}

/// Rule 2, as far as it needs no solver.
bool Dpor::drops_departure(const Race& race) const {
  for (const Position position : std::views::reverse(departures_)) {
    if (position < race.first) break;
    if (position >= race.shown_by || !path_[position].is_step()) continue;
    if (position == race.first || !holds(race.past, path_[position].move.thread, position)) return true;
  }
  return false;
}

/// Rule 3.
bool Dpor::is_in_thread_order(const Trace& trace, const Race& race, Access access) {
  const Position latest = reversal_before(race.first);
  if (latest == nowhere) return true;
  HappensBefore& order = races_.order();
  const Clock past = race.second_at == nowhere ? order.past_in_place_of(race.first, race.second, race.past)
                                               : order.past_without(race.second_at, race.first, access);
  for (Position previous = latest; previous != nowhere; previous = path_[previous].previous_reversal) {
    const ThreadId thread = path_[previous].move.thread;
    if (holds(past, thread, previous)) break;
    if (precedes(trace.threads, race.second.thread, thread)) return false;
  }
  return true;
}

Position Dpor::step_before(Position position) const {
  for (Position end = position; end > 0; end--)
    if (path_[end - 1].is_step()) return end - 1;
  return nowhere;
}

Position Dpor::reversal_before(Position position) const {
  Position previous = step_before(position);
  // A reversed read lock has its unlock between itself and the follower.
  if (previous != nowhere && path_[previous].kind == EventKind::unlock_shared &&
      path_[previous].role == PathEvent::Role::chosen) {
    const Position lock = step_before(previous);
    if (lock != nowhere && path_[lock].kind == EventKind::lock_shared &&
        path_[lock].move.thread == path_[previous].move.thread)
      previous = lock;
  }
  return previous != nowhere && path_[previous].follower != ThreadId::none ? previous : nowhere;
}

bool Dpor::reverse(const Task& race) {
  HEDDLE_CHECK(race.position < path_.size() && path_[race.position].role == PathEvent::Role::chosen);
  HEDDLE_CHECK(race.detail != nullptr || race.position + 1 == path_.size());
  kept_.clear();
  bool is_kept = false;
  for (Position position = race.position + 1; position < path_.size(); position++) {
    const PathEvent& event = path_[position];
    if (event.is_step()) is_kept = holds(*race.detail, event.move.thread, position);
    if (is_kept) kept_.push_back(position);
  }
  if (drops_later_outcome(race)) return false;

  carried_.clear();
  for (const Position position : kept_) {
    const PathEvent& event = path_[position];
    carried_.push_back({.move = event.move,
                        .kind = event.kind,
                        .role = PathEvent::Role::carried,
                        .condition = event.condition,
                        .value = event.value});
  }
  const Position previous = reversal_before(race.position);
  path_.truncate(race.position);
  for (const PathEvent& event : carried_) path_.push(event);
  path_.push({.move = race.move,
              .kind = race.step,
              .role = PathEvent::Role::reversed,
              .follower = race.follower,
              .previous_reversal = previous});
  return true;
}

/// Rule 2 for decisions: whether a decision that the reversal drops could have had an earlier outcome.
bool Dpor::drops_later_outcome(const Task& race) {
  // Going backward, these are the decisions that are kept after the current one.
  constraints_.clear();
  std::span<const ExprId> before = path_.conditions();
  auto kept = kept_.rbegin();
  for (Position position = path_.size() - 1; position > race.position; position--) {
    const PathEvent& event = path_[position];
    const bool is_kept = kept != kept_.rend() && *kept == position;
    if (is_kept) ++kept;
    if (event.is_step()) continue;
    before = before.first(before.size() - 1);
    if (is_kept) {
      constraints_.push_back(event.condition);
    } else if (event.outcome > 0) {
      if (constraints_.empty()) return true;
      query_.assign(before.begin(), before.end());
      query_.insert(query_.end(), constraints_.rbegin(), constraints_.rend());
      // An unknown answer at worst repeats work.
      if (solve(query_, event.earlier_outcomes, *race.inputs) == Answer::sat) return true;
    }
  }
  return false;
}

void Dpor::complete_test(const Task& /*task*/, Test& test) {
  const Position reversed = reversal_before(path_.size());
  test.lenient = false;
  if (reversed == nowhere) return;
  const PathEvent& event = path_[reversed];
  // A writer can follow a reader only after the unlock. If the unlock is not the reader's next step, the
  // lock's steps are treated as writes, and the search starts over.
  test.lenient = event.kind == EventKind::lock_shared;
  if (test.lenient && reversed == step_before(path_.size()))
    test.prefix.push_back({.thread = event.move.thread});
  test.prefix.push_back({.thread = event.follower});
}

}  // namespace

std::unique_ptr<Strategy> make_dpor(SearchContext& context) {
  return make_dpor(context, context.options.order.value_or(Order::dfs));
}

std::unique_ptr<Strategy> make_dpor(SearchContext& context, Order order) {
  // The one execution that stands for a class may have more preemptions than another of its members.
  if (context.options.preemptions) return make_bounded(context, order, *context.options.preemptions);
  return std::make_unique<Dpor>(context, order);
}

}  // namespace heddle::search
