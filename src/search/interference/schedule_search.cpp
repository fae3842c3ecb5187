#include "search/interference/schedule_search.hpp"

#include <algorithm>
#include <utility>

namespace heddle::search::interference {
namespace {

using solver::Answer;
using solver::hash_of;

using enum EventKind;

constexpr std::size_t max_states = 50'000;
constexpr std::int32_t held_by_writer = -1;

}  // namespace

Answer ScheduleSearch::run(const Timeline& timeline, std::span<const std::uint8_t> is_kept) {
  timeline_ = &timeline;
  is_kept_ = is_kept;
  state_ = timeline.state;
  state_.resize(slot_of(timeline.strands.size(), position));
  for (const Timeline::Reader& reader : timeline.readers)
    state_[reader.source] += is_kept[index(reader.rule)];
  changes_.clear();
  schedule_.clear();
  blamed_.assign(timeline.rules.size(), 0);
  if (!dead_ends_.empty()) dead_ends_ = {};
  return search();
}

Answer ScheduleSearch::search() {
  take_harmless_steps();
  if (schedule_.size() == timeline_->steps.size()) return Answer::sat;
  const std::uint64_t hash = state_hash();
  if (dead_ends_.contains(hash)) return Answer::unsat;
  if (dead_ends_.size() > max_states) return Answer::unknown;
  const Checkpoint here = checkpoint();
  for (std::uint32_t strand = timeline_->strands.size(); strand-- > 0;) {
    const Timeline::Step* step = next_step(strand);
    for (unsigned choice = 0; step != nullptr && choice < alternatives(*step); ++choice) {
      if (!take(strand, *step, choice, true)) continue;
      if (const Answer answer = search(); answer != Answer::unsat) return answer;
      go_back(here);
    }
  }
  dead_ends_.insert(hash);
  return Answer::unsat;
}

void ScheduleSearch::take_harmless_steps() {
  const auto advance = [this](std::uint32_t strand) {
    const Timeline::Step* step = next_step(strand);
    if (step == nullptr || step->keeps_turn) return false;
    const auto operations = std::span(timeline_->operations).subspan(step->first, step->end - step->first);
    return std::ranges::all_of(operations, [this](const Operation& each) { return is_harmless(each); }) &&
           alternatives(*step) == 1 && take(strand, *step, 0, false);
  };
  for (bool moved = true; std::exchange(moved, false);) {
    for (std::uint32_t strand = timeline_->strands.size(); strand-- > 0;) {
      while (advance(strand)) moved = true;
    }
  }
}

const Timeline::Step* ScheduleSearch::next_step(std::uint32_t strand) const {
  const std::uint32_t owner = state_[Timeline::section_owner];
  if (owner != 0 && owner != strand + 1) return nullptr;
  const std::uint32_t taken = state_[slot_of(strand, position)];
  const Timeline::Strand& steps = timeline_->strands[strand];
  const bool is_too_early =
      strand == 0 && taken + 1 == steps.step_count && schedule_.size() + 1 < timeline_->steps.size();
  return taken == steps.step_count || is_too_early ? nullptr : &timeline_->steps[steps.first_step + taken];
}

bool ScheduleSearch::is_harmless(const Operation& operation) const {
  if (operation.own_changes_left == 0 || !is_kept(operation)) return true;
  if (std::cmp_equal(state_[operation.object + Timeline::changes_left], operation.own_changes_left))
    return true;
  switch (operation.kind) {
    case write: return state_[operation.source] == 0;
    case lock:
    case lock_shared:
    case EventKind::take: return operation.fails;
    case unlock:
    case unlock_shared:
    case give: return state_[operation.object + Timeline::failed_attempts] == 0;
    default: return operation.kind == resume && !operation.fails;
  }
}

unsigned ScheduleSearch::alternatives(const Timeline::Step& step) const {
  if (step.first == step.end) return 1;
  const Operation& operation = timeline_->operations[step.first];
  return operation.kind == notify && operation.amount == 1 ? std::max(1U, waiters_at(operation.object)) : 1;
}

std::uint64_t ScheduleSearch::state_hash() const {
  std::uint64_t hash = 0;
  for (std::uint32_t strand = 0; strand < timeline_->strands.size(); ++strand) {
    const std::uint64_t own = state_[slot_of(strand, position)] * 2 + (state_[slot_of(strand, queue)] != 0);
    hash = hash_of(std::array{hash, own});
  }
  return hash;
}

bool ScheduleSearch::take(std::uint32_t strand, const Timeline::Step& step, unsigned choice, bool blames) {
  const Checkpoint before = checkpoint();
  for (const Operation& operation :
       std::span(timeline_->operations).subspan(step.first, step.end - step.first)) {
    if (!is_kept(operation)) continue;
    if (!apply(strand, operation, choice)) {
      if (blames) blame(strand, operation);
      go_back(before);
      return false;
    }
    const Slot left = operation.object + Timeline::changes_left;
    if (operation.own_changes_left > 0) set(left, state_[left] - 1);
  }
  set(slot_of(strand, position), state_[slot_of(strand, position)] + 1);
  if (step.keeps_turn || state_[Timeline::section_owner] != 0)
    set(Timeline::section_owner, step.keeps_turn ? strand + 1 : 0);
  schedule_.push_back(step.move);
  schedule_.back().choice += choice;
  return true;
}

Timeline::Slot ScheduleSearch::last_write_of(const Operation& operation) const {
  return state_[operation.object] != 0 ? state_[operation.object]
                                       : operation.object + Timeline::first_content;
}

bool ScheduleSearch::apply(std::uint32_t strand, const Operation& operation, unsigned choice) {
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
      return operation.kind <= give ? apply_to_counter(operation) : apply_to_queue(strand, operation, choice);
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

bool ScheduleSearch::apply_to_queue(std::uint32_t strand, const Operation& operation, unsigned choice) {
  const Slot own_queue = slot_of(strand, queue);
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
  for (std::uint32_t strand = 0; strand < timeline_->strands.size(); ++strand) {
    count += std::cmp_equal(state_[slot_of(strand, queue)], object);
  }
  return count;
}

/// Wakes up to `count` waiters in the order of their threads, from the `first` on.
void ScheduleSearch::wake(Slot object, unsigned first, std::uint32_t count) {
  waiters_.clear();
  for (std::uint32_t strand = 0; strand < timeline_->strands.size(); ++strand) {
    if (std::cmp_equal(state_[slot_of(strand, queue)], object)) waiters_.push_back(strand);
  }
  std::ranges::sort(waiters_, {}, [this](std::uint32_t strand) { return timeline_->strands[strand].thread; });
  for (unsigned i = first; i < waiters_.size() && i - first < count; ++i) set(slot_of(waiters_[i], queue), 0);
}

void ScheduleSearch::blame(std::uint32_t strand, const Operation& operation) {
  RuleId rule = operation.rule;
  if (operation.kind == write) {
    // One waiting reader is enough to explain it, and an interfered one explains it for good.
    const Slot source = last_write_of(operation);
    for (const Timeline::Reader& reader : timeline_->readers) {
      if (reader.source != source || is_kept_[index(reader.rule)] == 0) continue;
      if (reader.strand == strand || std::cmp_less(reader.step, state_[slot_of(reader.strand, position)]))
        continue;
      rule = reader.rule;
      if (rule == RuleId::none) break;
    }
  }
  blamed_[index(rule)] = 1;
}

void ScheduleSearch::set(Slot slot, std::int32_t value) {
  changes_.emplace_back(slot, std::exchange(state_[slot], value));
}

void ScheduleSearch::go_back(Checkpoint checkpoint) {
  for (; changes_.size() > checkpoint.changes; changes_.pop_back())
    state_[changes_.back().first] = changes_.back().second;
  schedule_.resize(checkpoint.moves);
}

}  // namespace heddle::search::interference
