#include "search/graph/arrangement.hpp"

#include <algorithm>

#include "search/graph/exchanges.hpp"

namespace heddle::search {

void Arrangement::begin(const Trace& trace) {
  trace_ = trace;
  run_ = trace.events;
  events_.clear();
  revisited_ = nowhere;
  places_.assign(run_.size(), nowhere);
  positions_.resize(trace.threads.size());
  for (std::vector<Position>& positions : positions_) positions.clear();
  taken_.assign(trace.threads.size(), 0);
  end_of_taken_ = 0;
  for (Position position = 0; position < run_.size(); position++)
    positions_[index(run_[position].thread)].push_back(position);
}

const Event* Arrangement::find(const Event& planned) const {
  return event_of(planned.thread, planned.ordinal);
}

const Trace& Arrangement::whole_run() {
  bool has_followed =
      std::ranges::all_of(path_.records(), [&](const Event& record) { return take_as_planned(record); });
  if (has_followed && path_.size() > 0) take_decisions(path_.records().back().thread);
  if (has_followed && plan_.revisiting != nowhere) {
    revisited_ = static_cast<Position>(events_.size());
    has_followed = take_as_planned(plan_.open);
    take_decisions(plan_.open.thread);
  }

  const bool has_unplanned_event = end_of_taken_ != events_.size();
  if (has_followed && !has_unplanned_event) {
    for (Position position = end_of_taken_; position < run_.size(); position++) append(position);
  } else {
    // The prediction check then fails, and finds nothing to go on from.
    events_.resize(std::min<std::size_t>(events_.size(), path_.size() - 1));
    trace_.covered = {};
  }
  trace_.events = events_;
  return trace_;
}

const Trace& Arrangement::up_to_last_step() {
  take_with_comparison(substitute_all_before_last_step());
  return as_part_of_a_run();
}

const Trace& Arrangement::up_to_revisited_read() {
  const ThreadId writer = substitute_all_before_last_step();
  take(writer);
  take_decisions(writer);
  revisited_ = static_cast<Position>(events_.size());
  if (plan_.stops_short)
    substitute(with_outcome(plan_.open, Outlook::succeeds));
  else
    take_with_comparison(plan_.open.thread);
  return as_part_of_a_run();
}

const Trace& Arrangement::as_part_of_a_run() {
  trace_.outcome = Outcome::asleep;
  trace_.events = events_;
  trace_.pending = {};
  trace_.covered = {};
  return trace_;
}

const Event* Arrangement::event_of(ThreadId thread, std::uint32_t ordinal) const {
  if (index(thread) >= positions_.size()) return nullptr;
  const std::vector<Position>& positions = positions_[index(thread)];
  return ordinal < positions.size() ? &run_[positions[ordinal]] : nullptr;
}

const Event* Arrangement::next_of(ThreadId thread) const {
  return index(thread) < taken_.size() ? event_of(thread, taken_[index(thread)]) : nullptr;
}

const Event& Arrangement::append(Position in_run) {
  places_[in_run] = static_cast<Position>(events_.size());
  end_of_taken_ = std::max(end_of_taken_, in_run + 1);
  Event& event = events_.emplace_back(run_[in_run]);
  if (event.has(Event::on_cell)) event.access = Access::none;
  if (event.source != EventId::none) event.source = static_cast<EventId>(places_[index(event.source)]);
  return event;
}

/// The thread must have an event left.
const Event& Arrangement::take(ThreadId thread) {
  std::uint32_t& taken = taken_[index(thread)];
  taken++;
  return append(positions_[index(thread)][taken - 1]);
}

/// False if the event is missing, or reads another write.
bool Arrangement::take_as_planned(const Event& planned) {
  const Event* next = next_of(planned.thread);
  if (next == nullptr) return false;
  if (reads_cell(planned)) {
    const bool is_placed = next->source == EventId::none || places_[index(next->source)] != nowhere;
    const Position source = next->source == EventId::none ? nowhere : places_[index(next->source)];
    if (!is_placed || source != index(planned.source)) return false;
  }
  take(planned.thread);
  return true;
}

void Arrangement::take_decisions(ThreadId thread) {
  while (next_of(thread) != nullptr && !next_of(thread)->is_step()) take(thread);
}

void Arrangement::take_with_comparison(ThreadId thread) {
  const bool is_decided = take(thread).has(Event::decides);
  if (is_decided && next_of(thread) != nullptr) take(thread);
}

/// Appends `record` in place of its thread's next event, which need not exist.
void Arrangement::substitute(const Event& record) {
  if (next_of(record.thread) == nullptr) {
    events_.push_back(record);
    return;
  }
  take(record.thread);
  events_.back() = record;
}

/// Returns the thread of the last step.
ThreadId Arrangement::substitute_all_before_last_step() {
  const Position last = path_.step_before(path_.size());
  for (const Event& record : path_.records().first(last)) substitute(record);
  return path_.records()[last].thread;
}

}  // namespace heddle::search
