#include "search/races.hpp"

#include <algorithm>
#include <utility>

namespace heddle::search {
namespace {

enum class Admission : std::uint8_t { no, yes, unknown };

bool tells_state(const Event& step, Range object) {
  return step.footprint == object && step.kind >= EventKind::lock && step.kind <= EventKind::give;
}

/// Whether `acquire` would get through in place of the step at `position`.
Admission admission(const Trace& trace, HappensBefore& order, const Event& acquire, Position position) {
  const auto in_state = [&](std::uint64_t state) {
    return admits(acquire.kind, state) ? Admission::yes : Admission::no;
  };
  const Event& step = trace.events[position];
  if (tells_state(step, acquire.footprint)) return in_state(step.before);
  const Position last = order.last_write(acquire.footprint, position);
  const bool is_held = last != nowhere && tells_state(trace.events[last], acquire.footprint) &&
                       in_state(trace.events[last].after) == Admission::no;
  return is_held && step.access != Access::everything ? Admission::no : Admission::unknown;
}

/// The position after a step and its decisions.
Position end_of(const Trace& trace, Position step) {
  Position end = step + 1;
  while (end < trace.events.size() && !trace.events[end].is_step()) end++;
  return end;
}

bool has_next(const PendingThread& thread) {
  return thread.state == PendingThread::State::blocked || thread.state == PendingThread::State::enabled;
}

/// The read-write locks that some reader holds over another step, or for good.
std::vector<Range> long_held_locks(const Trace& trace) {
  std::vector<Range> locks;
  std::vector<const Event*> open(trace.threads.size());
  const auto add = [&](const Event* step) {
    if (step != nullptr && std::ranges::count(locks, step->footprint) == 0) locks.push_back(step->footprint);
  };
  for (const Event& step : trace.events) {
    if (!step.is_step()) continue;
    const Event* lock =
        std::exchange(open[index(step.thread)], step.kind == EventKind::lock_shared ? &step : nullptr);
    const bool unlocks = step.kind == EventKind::unlock_shared;
    if (unlocks && lock != nullptr && lock->footprint == step.footprint) continue;
    add(lock);
    if (unlocks) add(&step);
  }
  // A thread that could go on is asleep, and whatever it holds it will let go in other runs.
  for (const PendingThread& thread : trace.pending)
    if (thread.state == PendingThread::State::enabled) open[index(thread.next.thread)] = nullptr;
  std::ranges::for_each(open, add);
  return locks;
}

Position first_new_step(Novelty novelty) { return novelty.first + (novelty.is_outcome ? 1 : 0); }

}  // namespace

void RaceFinder::find(const Trace& trace, Novelty novelty, const Visit& visit) {
  order_.begin(trace, novelty.unchanged);
  while (order_.has_next()) {
    const Position position = order_.size();
    const Event& event = trace.events[position];
    const bool is_new = position >= first_new_step(novelty);
    if (is_new && acquires(event)) find_for_acquire(trace, event, novelty, visit);
    for (const Position first : order_.add_next())
      if (is_new) report(trace, first, position, visit);
  }
  if (order_.size() < trace.events.size()) return;
  for (const PendingThread& thread : trace.pending) {
    if (has_next(thread) && acquires(thread.next)) find_for_acquire(trace, thread.next, novelty, visit);
  }
}

void RaceFinder::report(const Trace& trace, Position first, Position second, const Visit& visit) {
  const Event& earlier = trace.events[first];
  const Event& later = trace.events[second];
  Clock past = order_.past_of(second);
  if (acquires(later)) {
    const Access access = order_.access_of(first);
    const bool is_same_object = access != Access::everything && earlier.footprint.overlaps(later.footprint);
    if (access == Access::everything || (access == Access::write && is_same_object)) return;
    if (is_same_object && earlier.kind == EventKind::unlock_shared) {
      const std::span<const Position> steps = order_.steps_of(earlier.thread);
      first = std::ranges::lower_bound(steps, first)[-1];
      past_.assign(past.begin(), past.end());
      past_[index(earlier.thread)] = first;
      past = past_;
    }
  }
  visit({.first = first, .second = later, .past = past, .shown_by = second, .second_at = second});
}

bool RaceFinder::harden_attempt(const Trace& trace, const Race& race) {
  const Event& first = trace.events[race.first];
  const Range wanted = race.second.footprint;
  const bool is_partly_written =
      first.access == Access::write && (is_bounded_section(first) || !covers(first.footprint, wanted));
  return race.second.has(Event::attempt) && is_partly_written && order_.harden(wanted);
}

bool RaceFinder::harden_locks(const Trace& trace) {
  if (std::ranges::none_of(trace.events, is_shared)) return false;
  const std::vector<Range> long_held = long_held_locks(trace);
  std::vector<Range> read_locks;
  for (const Event& step : trace.events)
    if (is_shared(step) && std::ranges::count(read_locks, step.footprint) == 0)
      read_locks.push_back(step.footprint);

  bool is_changed = false;
  const auto check = [&](const Event& step) {
    // An attempt or an atomic section can come between a lock and its unlock.
    const bool may_intrude = step.access == Access::everything || is_bounded_section(step) ||
                             (step.has(Event::attempt) && step.intent == EventKind::lock);
    if (!may_intrude && !(acquires(step) && step.kind == EventKind::lock)) return;
    for (const Range lock : may_intrude ? read_locks : long_held)
      if (step.access == Access::everything || step.footprint.overlaps(lock))
        is_changed = order_.harden(lock) || is_changed;
  };
  std::ranges::for_each(trace.events, check);
  for (const PendingThread& thread : trace.pending)
    if (has_next(thread)) check(thread.next);
  return is_changed;
}

void RaceFinder::find_for_acquire(const Trace& trace, const Event& acquire, Novelty novelty,
                                  const Visit& visit) {
  const std::span<const Position> own = order_.steps_of(acquire.thread);
  if (own.empty()) return;
  const Clock past = order_.past_of(own.back());
  const Position pending_since = end_of(trace, own.back());
  const Position from = pending_since > novelty.first ? 0 : first_new_step(novelty);
  order_.for_each_writer(acquire, past, from, [&](Position first) {
    const Admission admitted = admission(trace, order_, acquire, first);
    if (admitted == Admission::no) return;
    visit({.first = first,
           .second = acquire,
           .past = past,
           .shown_by = std::max(pending_since, first + 1),
           .doubtful = admitted == Admission::unknown});
  });
}

}  // namespace heddle::search
