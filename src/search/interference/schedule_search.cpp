#include "search/interference/schedule_search.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "support/check.hpp"

namespace heddle::search::interference {
namespace {

using solver::Answer;
using solver::hash_of;

using enum EventKind;

constexpr std::size_t max_states = 50'000;
constexpr std::int32_t held_by_writer = -1;

/// The sink's path, which has to end last, is tried last.
auto last_path_first(const OrderingProblem& problem) {
  return std::views::iota(std::size_t{0}, problem.paths.size()) | std::views::reverse;
}

}  // namespace

Answer ScheduleSearch::run(const OrderingProblem& problem, std::span<const std::uint8_t> is_kept) {
  problem_ = &problem;
  is_kept_ = is_kept;
  state_ = problem.state;
  state_.resize(slot_of(problem.paths.size(), position));
  for (const OrderingProblem::Reader& reader : problem.readers)
    state_[reader.source] += is_kept[index(reader.rule)];
  changes_.clear();
  schedule_.clear();
  blamed_.assign(problem.rules.size(), 0);
  if (!dead_ends_.empty()) dead_ends_ = {};
  return search();
}

Answer ScheduleSearch::search() {
  take_independent_steps();
  if (schedule_.size() == problem_->steps.size()) return Answer::sat;
  const std::uint64_t hash = state_hash();
  if (dead_ends_.contains(hash)) return Answer::unsat;
  if (dead_ends_.size() > max_states) return Answer::unknown;
  const Checkpoint here = checkpoint();
  for (const std::uint32_t path : last_path_first(*problem_)) {
    const OrderingProblem::Step* step = next_step(path);
    for (unsigned choice = 0; step != nullptr && choice < alternatives(*step); ++choice) {
      if (!take(path, *step, choice, /*blames=*/true)) continue;
      if (const Answer answer = search(); answer != Answer::unsat) return answer;
      go_back(here);
    }
  }
  dead_ends_.insert(hash);
  return Answer::unsat;
}

void ScheduleSearch::take_independent_steps() {
  const auto advance = [this](std::uint32_t path) {
    const OrderingProblem::Step* step = next_step(path);
    if (step == nullptr || step->keeps_turn) return false;
    const auto operations = std::span(problem_->operations).subspan(step->first, step->end - step->first);
    return std::ranges::all_of(operations, [this](const Operation& each) { return is_independent(each); }) &&
           alternatives(*step) == 1 && take(path, *step, 0, /*blames=*/false);
  };
  bool moved = true;
  while (moved) {
    moved = false;
    for (const std::uint32_t path : last_path_first(*problem_)) {
      while (advance(path)) moved = true;
    }
  }
}

const OrderingProblem::Step* ScheduleSearch::next_step(std::uint32_t path) const {
  const std::uint32_t owner = state_[OrderingProblem::section_owner];
  if (owner != 0 && owner != path + 1) return nullptr;
  const std::uint32_t taken = state_[slot_of(path, position)];
  const OrderingProblem::ThreadPath& steps = problem_->paths[path];
  const bool is_too_early =
      path == 0 && taken + 1 == steps.step_count && schedule_.size() + 1 < problem_->steps.size();
  return taken == steps.step_count || is_too_early ? nullptr : &problem_->steps[steps.first_step + taken];
}

/// Whether doing the operation now can hinder no other thread.
bool ScheduleSearch::is_independent(const Operation& operation) const {
  if (operation.own_changes_left == 0 || !is_kept(operation)) return true;
  if (std::cmp_equal(state_[operation.object + OrderingProblem::changes_left], operation.own_changes_left))
    return true;
  switch (operation.kind) {
    case write: return state_[operation.source] == 0;
    case lock:
    case lock_shared:
    case EventKind::take: return operation.fails;
    case unlock:
    case unlock_shared:
    case give: return state_[operation.object + OrderingProblem::failed_attempts] == 0;
    default: return operation.kind == resume && !operation.fails;
  }
}

unsigned ScheduleSearch::alternatives(const OrderingProblem::Step& step) const {
  if (step.first == step.end) return 1;
  const Operation& operation = problem_->operations[step.first];
  return operation.kind == notify && operation.amount == 1 ? std::max(1U, waiters_at(operation.object)) : 1;
}

std::uint64_t ScheduleSearch::state_hash() const {
  std::uint64_t hash = 0;
  for (std::uint32_t path = 0; path < problem_->paths.size(); ++path) {
    const bool is_waiting = state_[slot_of(path, queue)] != 0;
    const std::uint64_t own = state_[slot_of(path, position)] * 2 + (is_waiting ? 1 : 0);
    hash = hash_of(std::array{hash, own});
  }
  return hash;
}

bool ScheduleSearch::take(std::uint32_t path, const OrderingProblem::Step& step, unsigned choice,
                          bool blames) {
  const Checkpoint before = checkpoint();
  for (const Operation& operation :
       std::span(problem_->operations).subspan(step.first, step.end - step.first)) {
    if (!is_kept(operation)) continue;
    if (!apply(path, operation, choice)) {
      if (blames) blame(path, operation);
      go_back(before);
      return false;
    }
    const Slot left = operation.object + OrderingProblem::changes_left;
    if (operation.own_changes_left > 0) set(left, state_[left] - 1);
  }
  set(slot_of(path, position), state_[slot_of(path, position)] + 1);
  if (step.keeps_turn || state_[OrderingProblem::section_owner] != 0)
    set(OrderingProblem::section_owner, step.keeps_turn ? path + 1 : 0);
  schedule_.push_back(step.move);
  schedule_.back().choice += choice;
  return true;
}

OrderingProblem::Slot ScheduleSearch::last_write_of(const Operation& operation) const {
  return state_[operation.object] != 0 ? state_[operation.object]
                                       : operation.object + OrderingProblem::first_content;
}

bool ScheduleSearch::apply(std::uint32_t path, const Operation& operation, unsigned choice) {
  switch (operation.kind) {
    case start:
    case join: return std::cmp_greater_equal(state_[slot_of(operation.source, position)], operation.amount);
    case read:
      if (last_write_of(operation) != operation.source) return false;
      set(operation.source, state_[operation.source] - 1);
      return true;
    case write:
      if (state_[last_write_of(operation)] != 0) return false;
      set(operation.object, operation.source);
      return true;
    case section: return false;
    default:
      return operation.kind <= give ? apply_to_counter(operation) : apply_to_queue(path, operation, choice);
  }
}

bool ScheduleSearch::apply_to_counter(const Operation& operation) {
  const std::int32_t count = state_[operation.object];
  const auto attempt = [&](bool is_admitted, std::int32_t next) {
    if (is_admitted && !operation.fails) set(operation.object, next);
    return is_admitted != operation.fails;
  };
  switch (operation.kind) {
    case lock: return attempt(count == 0, held_by_writer);
    case lock_shared: return attempt(count != held_by_writer, count + 1);
    case unlock: return attempt(true, 0);
    case unlock_shared: return attempt(true, count - 1);
    case EventKind::take: return attempt(count > 0, count - 1);
    default: return attempt(true, count + 1);
  }
}

bool ScheduleSearch::apply_to_queue(std::uint32_t path, const Operation& operation, unsigned choice) {
  const Slot own_queue = slot_of(path, queue);
  const bool is_last = operation.kind == arrive && waiters_at(operation.object) + 1 >= operation.amount;
  if (operation.kind == arrive && is_last == operation.fails) return false;
  if (operation.kind == notify || is_last) {
    wake(operation.object, choice, is_last ? UINT32_MAX : operation.amount);
  } else if (operation.kind == resume) {
    if ((state_[own_queue] != 0) != operation.fails) return false;
    set(own_queue, 0);
  } else {
    set(own_queue, operation.object);
  }
  return true;
}

unsigned ScheduleSearch::waiters_at(Slot object) const {
  unsigned count = 0;
  for (std::uint32_t path = 0; path < problem_->paths.size(); ++path) {
    count += std::cmp_equal(state_[slot_of(path, queue)], object);
  }
  return count;
}

/// Wakes up to `count` waiters in the order of their threads, from the `first` on.
void ScheduleSearch::wake(Slot object, unsigned first, std::uint32_t count) {
  waiters_.clear();
  for (std::uint32_t path = 0; path < problem_->paths.size(); ++path) {
    if (std::cmp_equal(state_[slot_of(path, queue)], object)) waiters_.push_back(path);
  }
  std::ranges::sort(waiters_, {}, [this](std::uint32_t path) { return problem_->paths[path].thread; });
  for (unsigned i = first; i < waiters_.size() && i - first < count; ++i) set(slot_of(waiters_[i], queue), 0);
}

void ScheduleSearch::blame(std::uint32_t path, const Operation& operation) {
  RuleId rule = operation.rule;
  if (operation.kind == write) {
    // One waiting reader is enough to explain it, and an interfered one explains it for good.
    const Slot source = last_write_of(operation);
    for (const OrderingProblem::Reader& reader : problem_->readers) {
      if (reader.source != source || is_kept_[index(reader.rule)] == 0) continue;
      if (reader.path == path || std::cmp_less(reader.step, state_[slot_of(reader.path, position)])) continue;
      rule = reader.rule;
      if (rule == RuleId::none) break;
    }
  }
  blamed_[index(rule)] = 1;
}

void ScheduleSearch::set(Slot slot, std::int32_t value) {
  changes_.emplace_back(slot, state_[slot]);
  state_[slot] = value;
}

void ScheduleSearch::go_back(Checkpoint checkpoint) {
  HEDDLE_CHECK(checkpoint.changes <= changes_.size() && checkpoint.moves <= schedule_.size());
  while (changes_.size() > checkpoint.changes) {
    const auto [slot, old_value] = changes_.back();
    state_[slot] = old_value;
    changes_.pop_back();
  }
  schedule_.resize(checkpoint.moves);
}

}  // namespace heddle::search::interference
