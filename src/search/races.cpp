#include "search/races.hpp"

#include <algorithm>
#include <utility>

#include "consistency/execution_graph.hpp"
#include "support/check.hpp"
#include "trace/process_step.hpp"

namespace heddle::search {
namespace {

enum class Admission : std::uint8_t { no, yes, unknown };

bool tells_state(const Event& step, Range object) {
  return step.footprint == object && is_on_counter(step.kind);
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

/// The read-write locks that some reader holds over another step, or for good.
std::vector<Range> long_held_locks(const Trace& trace) {
  std::vector<Range> locks;
  // By thread: the read lock that was its last step.
  std::vector<const Event*> open(trace.threads.size());
  const auto add = [&](const Event* step) {
    if (step != nullptr && std::ranges::count(locks, step->footprint) == 0) locks.push_back(step->footprint);
  };
  for (const Event& step : trace.events) {
    if (!step.is_step()) continue;
    const Event* lock = open[index(step.thread)];
    open[index(step.thread)] = step.kind == EventKind::lock_shared ? &step : nullptr;
    const bool unlocks = step.kind == EventKind::unlock_shared;
    if (unlocks && lock != nullptr && lock->footprint == step.footprint) continue;
    add(lock);
    if (unlocks) add(&step);
  }
  // A thread that could go on is asleep, and will release its locks in other runs.
  for (const PendingThread& thread : trace.pending)
    if (thread.state == PendingThread::State::enabled) open[index(thread.next.thread)] = nullptr;
  std::ranges::for_each(open, add);
  return locks;
}

/// Whether a step of another thread comes after `step`, which `thread` took, and before `second`. For a
/// reader's lock, that is so if the reader's twin has waited for it.
bool is_followed_before(const HappensBefore& order, ThreadId thread, Position step, Position second) {
  const Clock past = order.past_of(second);
  for (std::size_t other = 0; other < past.size(); other++) {
    if (other == index(thread)) continue;
    const Position end = std::min(past[other], second);
    const Position last = consistency::last_before(order.steps_of(static_cast<ThreadId>(other)), end);
    if (last != nowhere && holds(order.past_of(last), thread, step)) return true;
  }
  return false;
}

/// Whether a compare-exchange failed although the trace shows the value that it expected.
bool fails_on_dead_memory(const Event& attempt) {
  const bool shows_value = attempt.footprint.size <= sizeof attempt.before;
  return attempt.intent == EventKind::update && attempt.kind == EventKind::read &&
         !attempt.has(Event::spurious) && shows_value && attempt.before == attempt.expected;
}

/// After either, the thread's own past hides the steps that its lock or semaphore raced with.
bool gives_up_acquire(const Event& event) {
  return ends_wait_to_acquire(event) || (wakes_to_look(event) && acquires(step_awaited_until(event)));
}

Position first_new_step(NewPart new_part) { return new_part.first + (new_part.is_outcome ? 1 : 0); }

}  // namespace

void RaceFinder::limit_races_of_acquire(std::size_t count, std::function<void(Batch)> put_off) {
  max_races_of_acquire_ = count;
  put_off_ = std::move(put_off);
}

void RaceFinder::find_in_batch(const Trace& trace, Batch batch, const Visit& visit) {
  HEDDLE_CHECK(order_.size() == batch.acquire);
  report_acquire(trace, trace.events[batch.acquire], batch, visit);
}

void RaceFinder::find(const Trace& trace, NewPart new_part, const Visit& visit) {
  order_.begin(trace, new_part.unchanged);
  while (order_.has_next()) {
    const Position position = order_.size();
    const Event& event = trace.events[position];
    const bool is_new = position >= first_new_step(new_part);
    if (is_new && acquires(event)) find_for_acquire(trace, event, new_part, position, visit);
    if (is_new && gives_up_acquire(event))
      find_for_acquire(trace, step_awaited_until(event), new_part, nowhere, visit);
    for (const Position first : order_.add_next())
      if (is_new) report(trace, first, position, visit);
  }
  if (order_.size() < trace.events.size()) return;
  for (const PendingThread& thread : trace.pending) {
    if (has_next_step(thread) && acquires(thread.next))
      find_for_acquire(trace, thread.next, new_part, nowhere, visit);
  }
}

void RaceFinder::report(const Trace& trace, Position first, Position second, const Visit& visit) {
  const Event& earlier = trace.events[first];
  const Event& later = trace.events[second];
  Clock past = order_.past_of(second);
  if (acquires(later)) {
    const Access access = order_.access_of(first);
    const bool is_same_object = access != Access::everything && earlier.footprint.overlaps(later.footprint);
    // `find_for_acquire` has reported these.
    if (access == Access::everything || (access == Access::write && is_same_object)) return;
    if (is_same_object && earlier.kind == EventKind::unlock_shared) {
      // The writer goes ahead of the reader's lock as well, which is the reader's step before.
      const std::span<const Position> steps = order_.steps_of(earlier.thread);
      const auto unlock = std::ranges::lower_bound(steps, first);
      HEDDLE_CHECK(unlock != steps.begin());
      first = unlock[-1];
      if (is_followed_before(order_, earlier.thread, first, second)) return;
      past_.assign(past.begin(), past.end());
      past_[index(earlier.thread)] = first;
      past = past_;
    }
  }
  visit({.first = first, .second = later, .past = past, .shown_by = second, .second_at = second});
}

bool RaceFinder::treat_attempt_as_write(const Trace& trace, const Race& race) {
  const Event& first = trace.events[race.first];
  const Range wanted = race.second.footprint;
  const bool is_partly_written =
      first.access == Access::write && (is_bounded_section(first) || !covers(first.footprint, wanted));
  if (!race.second.has(Event::attempt)) return false;
  if (!is_partly_written && !fails_on_dead_memory(race.second)) return false;
  return order_.treat_as_write(wanted);
}

bool RaceFinder::treat_read_locks_as_writes(const Trace& trace) {
  if (std::ranges::none_of(trace.events, is_by_reader)) return false;
  const std::vector<Range> long_held = long_held_locks(trace);
  std::vector<Range> read_locks;
  for (const Event& step : trace.events)
    if (is_by_reader(step) && std::ranges::count(read_locks, step.footprint) == 0)
      read_locks.push_back(step.footprint);

  bool is_changed = false;
  const auto check = [&](const Event& step) {
    // An attempt or an atomic section can come between a lock and its unlock.
    const bool may_intrude = step.access == Access::everything || is_bounded_section(step) ||
                             (step.has(Event::attempt) && step.intent == EventKind::lock);
    if (!may_intrude && !(acquires(step) && step.kind == EventKind::lock)) return;
    for (const Range lock : may_intrude ? read_locks : long_held) {
      if (step.access != Access::everything && !step.footprint.overlaps(lock)) continue;
      is_changed |= order_.treat_as_write(lock);
    }
  };
  for (const Event& event : trace.events) check(gives_up_acquire(event) ? step_awaited_until(event) : event);
  for (const PendingThread& thread : trace.pending)
    if (has_next_step(thread)) check(thread.next);
  return is_changed;
}

/// `position` is `nowhere` unless the acquire has run.
void RaceFinder::find_for_acquire(const Trace& trace, const Event& acquire, NewPart new_part,
                                  Position position, const Visit& visit) {
  const std::span<const Position> own = order_.steps_of(acquire.thread);
  if (own.empty()) return;
  const bool is_newly_pending = end_of(trace, own.back()) > new_part.first;
  const Position earliest = is_newly_pending ? 0 : first_new_step(new_part);
  report_acquire(trace, acquire, {position, earliest, order_.size()}, visit);
}

void RaceFinder::report_acquire(const Trace& trace, const Event& acquire, Batch batch, const Visit& visit) {
  const Position previous = order_.steps_of(acquire.thread).back();
  const Clock past = order_.past_of(previous);
  const Position pending_since = end_of(trace, previous);
  writers_.clear();
  order_.for_each_writer(acquire, past, batch.earliest, [&](Position first) {
    if (first <= batch.latest) writers_.push_back(first);
  });
  if (writers_.size() > max_races_of_acquire_ && batch.acquire != nowhere) {
    const auto first_left = writers_.begin() + static_cast<std::ptrdiff_t>(max_races_of_acquire_);
    std::ranges::nth_element(writers_, first_left, std::greater());
    batch.latest = *first_left;
    writers_.resize(max_races_of_acquire_);
    put_off_(batch);
  }

  for (const Position first : writers_) {
    const Admission admitted = admission(trace, order_, acquire, first);
    if (admitted == Admission::no) continue;
    visit({.first = first,
           .second = acquire,
           .past = past,
           .shown_by = std::max(pending_since, first + 1),
           .may_block = admitted == Admission::unknown});
  }
}

}  // namespace heddle::search
