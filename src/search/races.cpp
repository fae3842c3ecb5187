#include "search/races.hpp"

namespace heddle {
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

Position first_new_step(Novelty novelty) { return novelty.first + (novelty.is_outcome ? 1 : 0); }

}  // namespace

void RaceFinder::find(const Trace& trace, Novelty novelty, const Visit& visit) {
  order_.begin(trace, novelty.unchanged);
  while (order_.size() < trace.events.size()) {
    const Position position = order_.size();
    const Event& event = trace.events[position];
    const bool is_new = position >= first_new_step(novelty);
    const bool is_acquire = acquires(event);
    if (is_new && is_acquire) find_for_acquire(trace, event, novelty, visit);
    for (const Position first : order_.add_next()) {
      if (!is_new || (is_acquire && order_.access_of(first) != Access::read)) continue;
      visit({.first = first,
             .second = event,
             .past = order_.past_of(position),
             .shown_by = position,
             .second_at = position});
    }
  }
  for (const PendingThread& thread : trace.pending) {
    const bool has_next =
        thread.state == PendingThread::State::blocked || thread.state == PendingThread::State::enabled;
    if (has_next && acquires(thread.next)) find_for_acquire(trace, thread.next, novelty, visit);
  }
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

}  // namespace heddle
