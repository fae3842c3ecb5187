#include "search/dpor/dpor.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "search/dpor/reversed_access.hpp"
#include "search/flip/bounded.hpp"
#include "support/check.hpp"

namespace heddle::search {

using solver::Answer;

void Dpor::note_departures(Position unchanged, Position last) {
  while (!departures_.empty() && departures_.back() >= unchanged) departures_.pop_back();
  for (Position position = unchanged; position < path_.size() && position <= last; position++) {
    const PathEvent& event = path_[position];
    if (event.role == PathEvent::Role::reversed || event.outcome > 0) departures_.push_back(position);
  }
}

void Dpor::analyse(const Trace& trace, NewPart new_part) {
  note_departures(new_part.unchanged, new_part.first);
  races_.find(trace, new_part, [this, &trace](const Race& race) { consider(trace, race); });
}

void Dpor::consider(const Trace& trace, const Race& race) {
  HEDDLE_CHECK(race.first < race.shown_by && path_[race.first].is_step());
  const Event& first = trace.events[race.first];
  const Event& second = race.second;
  if (races_.treat_attempt_as_write(trace, race)) start_over_with_more_conflicts();
  if (path_[race.first].role != PathEvent::Role::chosen) return;
  if (drops_departure(race.first, race.shown_by, race.past) || !may_drop_for(race)) return;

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
  if (race.shown_by > race.first + 1) task.detail = shared(race.past);
  add(std::move(task), race.shown_by);
}

std::shared_ptr<const std::vector<Position>> Dpor::shared(Clock past) {
  if (!last_past_ || !std::ranges::equal(*last_past_, past))
    last_past_ = std::make_shared<std::vector<Position>>(past.begin(), past.end());
  return last_past_;
}

/// The step's access if the step only reads, which is a write where `treat_as_write` says so.
Access Dpor::access_as_read(Event step) {
  step.access = Access::read;
  return races_.order().access_of(step);
}

bool Dpor::drops_departure(Position first, Position end, Clock past) const {
  for (const Position position : std::views::reverse(departures_)) {
    if (position < first) break;
    if (position >= end || !path_[position].is_step()) continue;
    if (position == first || !holds(past, path_[position].move.thread, position)) return true;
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

Position Dpor::reversal_before(Position position) const {
  Position previous = path_.step_before(position);
  // A reversed read lock has its unlock between itself and the follower.
  if (previous != nowhere && path_[previous].kind == EventKind::unlock_shared &&
      path_[previous].role == PathEvent::Role::chosen) {
    const Position lock = path_.step_before(previous);
    if (lock != nowhere && path_[lock].kind == EventKind::lock_shared &&
        path_[lock].move.thread == path_[previous].move.thread)
      previous = lock;
  }
  return previous != nowhere && path_[previous].follower != ThreadId::none ? previous : nowhere;
}

bool Dpor::carry(const Task& task) {
  HEDDLE_CHECK(task.detail != nullptr || task.position + 1 == path_.size());
  kept_.clear();
  bool is_kept = false;
  for (Position position = task.position + 1; position < path_.size(); position++) {
    const PathEvent& event = path_[position];
    if (event.is_step()) is_kept = holds(*task.detail, event.move.thread, position);
    if (is_kept) kept_.push_back(position);
  }
  if (drops_later_outcome(task)) return false;

  carried_.clear();
  carried_records_.clear();
  for (const Position position : kept_) {
    const PathEvent& event = path_[position];
    carried_.push_back({.move = event.move,
                        .kind = event.kind,
                        .role = PathEvent::Role::carried,
                        .condition = event.condition,
                        .value = event.value});
    if (path_.keeps_records()) carried_records_.push_back(moved_record(position, task.position));
  }
  path_.truncate(task.position);
  for (std::size_t i = 0; i < carried_.size(); i++)
    path_.push(carried_[i], path_.keeps_records() ? &carried_records_[i] : nullptr);
  return true;
}

/// The record of a kept event, once the kept events have moved up to `first`.
Event Dpor::moved_record(Position position, Position first) const {
  Event record = path_.records()[position];
  if (record.source == EventId::none || index(record.source) < first) return record;
  const auto source = std::ranges::lower_bound(kept_, index(record.source));
  const bool is_kept = source != kept_.end() && *source == index(record.source);
  record.source = is_kept ? static_cast<EventId>(first + (source - kept_.begin())) : EventId::none;
  return record;
}

bool Dpor::reverse(const Task& race) {
  HEDDLE_CHECK(race.position < path_.size() && path_[race.position].role == PathEvent::Role::chosen);
  const Position previous = reversal_before(race.position);
  if (!carry(race)) return false;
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
  std::span<const solver::ExprId> before = path_.conditions();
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
  if (test.lenient && reversed == path_.step_before(path_.size()))
    test.prefix.push_back({.thread = event.move.thread});
  test.prefix.push_back({.thread = event.follower});
}

std::unique_ptr<Strategy> make_dpor(SearchContext& context) {
  return make_dpor(context, context.options.order.value_or(Order::dfs));
}

std::unique_ptr<Strategy> make_dpor(SearchContext& context, Order order) {
  // The one execution that stands for a class may have more preemptions than another of its members.
  if (context.options.preemptions) return make_bounded(context, order, *context.options.preemptions);
  return std::make_unique<Dpor>(context, order);
}

}  // namespace heddle::search
