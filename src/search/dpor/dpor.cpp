#include "search/dpor/dpor.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "search/flip/bounded.hpp"
#include "search/systematic.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExprId;

/// By their names, because two workers may number the same threads differently.
bool precedes(std::span<const ThreadName> names, ThreadId a, ThreadId b) {
  if (a == ThreadId::main || b == ThreadId::main) return b != ThreadId::main;
  const ThreadName first = names[index(a)];
  const ThreadName second = names[index(b)];
  return first.creator == second.creator ? first.ordinal < second.ordinal
                                         : precedes(names, first.creator, second.creator);
}

/// What a footprint holds.
struct Contents {
  std::uint64_t value = 0;
  bool is_symbolic = false;
};

/// Just before the step at `position`, if the trace tells.
std::optional<Contents> contents_before(const Trace& trace, Position position, Range footprint) {
  const Event& step = trace.events[position];
  if (step.access != Access::everything && !is_bounded_section(step) && step.footprint == footprint)
    return Contents{step.before, step.expression != NodeId::none};
  for (const Event& earlier : std::views::reverse(trace.events.first(position))) {
    if (earlier.access == Access::everything) break;
    if (earlier.access == Access::none || !earlier.footprint.overlaps(footprint)) continue;
    if (earlier.footprint != footprint || is_bounded_section(earlier)) break;
    return Contents{earlier.after,
                    (earlier.kind == EventKind::read ? earlier.expression : earlier.stored) != NodeId::none};
  }
  return std::nullopt;
}

/// What the race's second step would do to its footprint ahead of the first, if the trace tells.
std::optional<Access> access_ahead_of(const Trace& trace, const Race& race) {
  const Event& second = race.second;
  if (!second.has(Event::attempt) || trace.events[race.first].access == Access::read) return second.access;
  if (second.intent == EventKind::lock_shared) return Access::read;
  const std::optional<Contents> found = contents_before(trace, race.first, second.footprint);
  if (!found) return std::nullopt;
  if (second.intent != EventKind::update)
    return admits(second.intent, found->value) ? Access::write : Access::read;

  const bool succeeds = found->value == second.expected && !second.has(Event::spurious);
  return succeeds || found->is_symbolic || second.has(Event::expects_symbol) ? Access::write : Access::read;
}

/// Whether all that conflicts with `first` also conflicts with `second`, given that `second` writes.
bool hides(const Event& second, const Event& first) {
  if (second.has(Event::attempt) || first.access == Access::everything) return false;
  if (!is_bounded_section(second)) return covers(second.footprint, first.footprint);
  return is_bounded_section(first) && first.footprint == second.footprint && first.before == second.before &&
         first.after == second.after;
}

/// Optimal dynamic partial-order reduction, joined with concolic search.
///
/// Take a prefix and the step `e` that the runner chose after it. Each execution with that prefix either has
/// `e` as it is, or has a step that conflicts with `e` and comes before it. So the search first goes on with
/// `e`; and for each *overtaker*, a step that could be the first to conflict, it goes on with the overtaker's
/// past (the *carried* steps) and the overtaker. Overtakers are learnt from races in the runs below `e`.
/// Three rules make each execution come up once:
///
///  1. Only a step that the runner chose is overtaken. Carried steps and overtakers stay where they are.
///  2. Many runs below `e` show one overtaker, and only one of them counts: the one that departs from the
///     runner's choices no more than it must. Any other overtaker on its way is in the new one's past, and
///     each event that the reversal drops had its first outcome, unless that contradicts the decisions that
///     stay.
///  3. Overtakers of one step that commute, such as reads that overtake a write, come in the order of their
///     threads. The overtaken step runs straight after each, so the next finds it there.
///
/// The first two follow Abdulla, Atig, Das, Jonsson and Sagonas, "Parsimonious Optimal Dynamic Partial Order
/// Reduction" (CAV 2024); the third stands in for its sleep sets. The rule for outcomes is the maximal
/// extension of TruSt (Kokologiannakis et al., POPL 2022) and ConDPOR (CONCUR 2025).
///
/// No rule looks at anything but the current path. So there are no sleep sets or wake-up trees, no run is
/// blocked by the search itself, and tasks can run in any order or on any machine.
class Dpor final : public SystematicSearch {
 public:
  Dpor(SearchContext& context, Order order) : SystematicSearch(context, order, Spinning::stops) {}

 private:
  void study(const Trace& trace, Novelty novelty) override;
  bool reverse(const Task& race) override;
  void finish(const Task& task, Test& test) override;

  void consider(const Trace& trace, const Race& race);
  Access access_as_read(Event step);
  [[nodiscard]] bool departs_needlessly(const Race& race) const;
  bool is_in_thread_order(const Trace& trace, const Race& race, Access access);
  bool had_other_way(const Task& race);

  /// Or `nowhere`.
  [[nodiscard]] Position step_before(Position position) const;
  /// The last overtaker of the step at `position`, if the step was made to follow it.
  [[nodiscard]] Position rival_of(Position position) const;

  /// Where the path has an overtaker, or an outcome that is not the first.
  std::vector<Position> departures_;
  std::shared_ptr<const std::vector<Position>> last_past_;
  /// The events that a reversal keeps, among those after the overtaken step.
  std::vector<Position> kept_;
  std::vector<Mark> carried_;
  std::vector<ExprId> constraints_;
  std::vector<ExprId> query_;
};

void Dpor::study(const Trace& trace, Novelty novelty) {
  while (!departures_.empty() && departures_.back() >= novelty.unchanged) departures_.pop_back();
  for (Position position = novelty.unchanged; position < path_.size() && position <= novelty.first;
       position++) {
    const Mark& mark = path_[position];
    if (mark.role == Mark::Role::overtaker || mark.outcome > 0) departures_.push_back(position);
  }
  races_.find(trace, novelty, [this, &trace](const Race& race) { consider(trace, race); });
}

void Dpor::consider(const Trace& trace, const Race& race) {
  const Event& first = trace.events[race.first];
  const Event& second = race.second;
  if (races_.harden_attempt(trace, race)) start_over_hardened();
  if (path_[race.first].role != Mark::Role::chosen || departs_needlessly(race)) return;

  const std::optional<Access> known_access = access_ahead_of(trace, race);
  Access access = known_access.value_or(Access::write);
  if (access == Access::read) access = access_as_read(second);
  if (!is_in_thread_order(trace, race, access)) return;
  // If the attempt should fail, it would be out of order, and its run would repeat another.
  if (!known_access && access_as_read(second) == Access::read &&
      !is_in_thread_order(trace, race, Access::read) && races_.order().harden(second.footprint))
    start_over_hardened();

  // After a write to all that `first` touches, later overtakers come after this one in any case.
  const bool may_block_first = acquires(first) && !is_bounded_section(second);
  const bool ends_chain =
      access == Access::everything || (access == Access::write && (hides(second, first) || may_block_first));
  Task task{
      .kind = Task::Kind::race,
      .doubtful = race.doubtful,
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

/// A write, if its footprint has been hardened.
Access Dpor::access_as_read(Event step) {
  step.access = Access::read;
  return races_.order().access_of(step);
}

/// Rule 2, as far as it needs no solver.
bool Dpor::departs_needlessly(const Race& race) const {
  for (const Position position : std::views::reverse(departures_)) {
    if (position < race.first) break;
    if (position >= race.shown_by || !path_[position].is_step()) continue;
    if (position == race.first || !holds(race.past, path_[position].move.thread, position)) return true;
  }
  return false;
}

/// Rule 3.
bool Dpor::is_in_thread_order(const Trace& trace, const Race& race, Access access) {
  Position rival = rival_of(race.first);
  if (rival == nowhere) return true;
  HappensBefore& order = races_.order();
  const Clock past = race.second_at == nowhere ? order.past_in_place_of(race.first, race.second, race.past)
                                               : order.past_without(race.second_at, race.first, access);
  for (; rival != nowhere; rival = path_[rival].rival) {
    const ThreadId thread = path_[rival].move.thread;
    if (holds(past, thread, rival)) break;

    if (precedes(trace.threads, race.second.thread, thread)) return false;
  }
  return true;
}

Position Dpor::step_before(Position position) const {
  while (position-- > 0)
    if (path_[position].is_step()) return position;
  return nowhere;
}

Position Dpor::rival_of(Position position) const {
  Position previous = step_before(position);
  if (previous != nowhere && path_[previous].kind == EventKind::unlock_shared &&
      path_[previous].role == Mark::Role::chosen) {
    const Position lock = step_before(previous);
    if (lock != nowhere && path_[lock].kind == EventKind::lock_shared &&
        path_[lock].move.thread == path_[previous].move.thread)
      previous = lock;
  }
  return previous != nowhere && path_[previous].follower != ThreadId::none ? previous : nowhere;
}

bool Dpor::reverse(const Task& race) {
  kept_.clear();
  bool is_kept = false;
  for (Position position = race.position + 1; position < path_.size(); position++) {
    const Mark& mark = path_[position];
    if (mark.is_step()) is_kept = holds(*race.detail, mark.move.thread, position);
    if (is_kept) kept_.push_back(position);
  }
  if (had_other_way(race)) return false;

  carried_.clear();
  for (const Position position : kept_) {
    const Mark& mark = path_[position];
    carried_.push_back({.move = mark.move,
                        .kind = mark.kind,
                        .role = Mark::Role::carried,
                        .condition = mark.condition,
                        .value = mark.value});
  }
  const Position rival = rival_of(race.position);
  path_.truncate(race.position);
  for (const Mark& mark : carried_) path_.push(mark);
  path_.push({.move = race.move,
              .kind = race.step,
              .role = Mark::Role::overtaker,
              .follower = race.follower,
              .rival = rival});
  return true;
}

/// Rule 2 for decisions: whether one that the reversal drops could have had an earlier outcome.
bool Dpor::had_other_way(const Task& race) {
  // Going backward, these are the decisions that are kept after the current one.
  constraints_.clear();
  std::span<const ExprId> before = path_.conditions();
  auto kept = kept_.rbegin();
  for (Position position = path_.size() - 1; position > race.position; position--) {
    const Mark& mark = path_[position];
    const bool is_kept = kept != kept_.rend() && *kept == position;
    if (is_kept) ++kept;
    if (mark.is_step()) continue;
    before = before.first(before.size() - 1);
    if (is_kept) {
      constraints_.push_back(mark.condition);
    } else if (mark.outcome > 0) {
      if (constraints_.empty()) return true;
      query_.assign(before.begin(), before.end());
      query_.insert(query_.end(), constraints_.rbegin(), constraints_.rend());
      // An unknown answer at worst repeats work.
      if (solve(query_, mark.earlier, *race.inputs) == Answer::sat) return true;
    }
  }
  return false;
}

void Dpor::finish(const Task& /*task*/, Test& test) {
  const Position overtaker = rival_of(path_.size());
  test.lenient = false;
  if (overtaker == nowhere) return;
  const Mark& mark = path_[overtaker];
  // A writer can follow a reader only after its unlock. If that is not the reader's next step, the lock is
  // hardened.
  test.lenient = mark.kind == EventKind::lock_shared;
  if (test.lenient && overtaker == step_before(path_.size()))
    test.prefix.push_back({.thread = mark.move.thread});
  test.prefix.push_back({.thread = mark.follower});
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
