#include "search/graph/arrangement.hpp"

#include <algorithm>

namespace heddle::search {

void Arrangement::begin(const Trace& trace) {
  run_ = trace.events;
  events_.clear();
  places_.assign(run_.size(), nowhere);
  positions_.resize(trace.threads.size());
  for (std::vector<Position>& positions : positions_) positions.clear();
  taken_.assign(trace.threads.size(), 0);
  end_of_taken_ = 0;
  for (Position position = 0; position < run_.size(); position++)
    positions_[index(run_[position].thread)].push_back(position);
}

const Event* Arrangement::find(ThreadId thread, std::uint32_t ordinal) const {
  if (index(thread) >= positions_.size()) return nullptr;
  const std::vector<Position>& positions = positions_[index(thread)];
  return ordinal < positions.size() ? &run_[positions[ordinal]] : nullptr;
}

const Event* Arrangement::next_of(ThreadId thread) const {
  return index(thread) < taken_.size() ? find(thread, taken_[index(thread)]) : nullptr;
}

const Event& Arrangement::take(ThreadId thread) {
  std::uint32_t& taken = taken_[index(thread)];
  taken++;
  return append(positions_[index(thread)][taken - 1]);
}

const Event& Arrangement::append(Position in_run) {
  places_[in_run] = static_cast<Position>(events_.size());
  end_of_taken_ = std::max(end_of_taken_, in_run + 1);
  Event& event = events_.emplace_back(run_[in_run]);
  if (event.has(Event::on_cell)) event.access = Access::none;
  if (event.source != EventId::none) event.source = static_cast<EventId>(places_[index(event.source)]);
  return event;
}

void Arrangement::take_decisions(ThreadId thread) {
  while (next_of(thread) != nullptr && !next_of(thread)->is_step()) take(thread);
}

void Arrangement::take_rest() {
  for (Position position = static_cast<Position>(events_.size()); position < run_.size(); position++)
    append(position);
}

void Arrangement::substitute(const Event& record) {
  if (next_of(record.thread) == nullptr) {
    events_.push_back(record);
    return;
  }
  take(record.thread);
  events_.back() = record;
}

}  // namespace heddle::search
