#include "search/happens_before.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

namespace heddle::search {
namespace {

using solver::Key;

/// Footprints up to this size are found by address, and the few larger ones by a scan.
constexpr std::uint64_t small_place = 64;
/// The most entries in all the clocks of a run that was cut.
constexpr std::size_t max_cut_ticks = 24 << 20;

/// The last of `steps` that is before `limit` and is not `skipped`.
Position last_before(const std::vector<Position>& steps, Position limit, Position skipped = nowhere) {
  for (auto at = steps.rbegin(); at != steps.rend(); ++at)
    if (*at < limit && *at != skipped) return *at;
  return nowhere;
}

}  // namespace

void HappensBefore::begin(const Trace& trace, Position unchanged) {
  events_ = trace.events;
  if (trace.threads.size() > threads_ || threads_ == 0) {
    unchanged = 0;
    threads_ = (trace.threads.size() | 3) + 1;
    steps_.resize(threads_);
  }
  // No search that has a cut run is exhaustive, and endless creation of threads would take gigabytes.
  if (trace.outcome == Outcome::cut)
    events_ = events_.first(std::min(events_.size(), max_cut_ticks / threads_));
  while (size() > std::min<std::size_t>(unchanged, events_.size())) remove_last();
  if (clocks_.size() < events_.size() * threads_) clocks_.resize(events_.size() * threads_);
}

void HappensBefore::remove_last() {
  const Entry entry = entries_.back();
  entries_.pop_back();
  if (entry.thread == ThreadId::none) return;
  steps_[index(entry.thread)].pop_back();
  if (entry.access == Access::read) places_[entry.place].reads.pop_back();
  if (entry.access == Access::write) places_[entry.place].writes.pop_back();
  if (entry.access == Access::everything) universal_.pop_back();
}

std::span<const Position> HappensBefore::add_next() {
  const Position position = size();
  const Event& event = events_[position];
  if (!event.is_step()) {
    entries_.emplace_back();
    return {};
  }

  const Entry entry = entry_for(event);
  Position* clock = &clocks_[std::size_t{position} * threads_];
  start_clock(position, clock);
  list_conflicts(entry, position, nowhere);
  if (conflicts_.size() > 1) std::ranges::sort(conflicts_, std::greater{});
  races_.clear();
  for (const Position earlier : conflicts_) {
    if (holds({clock, threads_}, entries_[earlier].thread, earlier)) continue;
    races_.push_back(earlier);
    join(clock, earlier);
  }
  clock[index(event.thread)] = position + 1;

  entries_.push_back(entry);
  steps_[index(event.thread)].push_back(position);
  if (entry.access == Access::read) places_[entry.place].reads.push_back(position);
  if (entry.access == Access::write) places_[entry.place].writes.push_back(position);
  if (entry.access == Access::everything) universal_.push_back(position);
  return races_;
}

Clock HappensBefore::past_without(Position step, Position rival, Access access) {
  Entry entry = entries_[step];
  entry.access = access;
  other_past_.resize(threads_);
  start_clock(step, other_past_.data());
  list_conflicts(entry, step, rival);
  for (const Position earlier : conflicts_) {
    if (!holds(past_of(earlier), entries_[rival].thread, rival)) join(other_past_.data(), earlier);
  }
  return other_past_;
}

Clock HappensBefore::past_in_place_of(Position rival, const Event& step, Clock own_past) {
  other_past_.assign(own_past.begin(), own_past.end());
  list_conflicts(entry_for(step), rival, nowhere);
  for (const Position earlier : conflicts_) join(other_past_.data(), earlier);
  return other_past_;
}

HappensBefore::Entry HappensBefore::entry_for(const Event& step) {
  Entry entry{.thread = step.thread, .access = step.access};
  if (step.access != Access::read && step.access != Access::write) return entry;
  entry.place = is_bounded_section(step) ? place_of_section(step) : place_of(step.footprint);
  if (places_[entry.place].hardened && (step.has(Event::attempt) || is_shared(step)))
    entry.access = Access::write;
  return entry;
}

/// What comes before the step whatever the other threads do.
void HappensBefore::start_clock(Position step, Position* clock) const {
  const Event& event = events_[step];
  const Position previous = last_before(steps_[index(event.thread)], step);
  if (previous == nowhere) {
    std::fill_n(clock, threads_, 0);
  } else {
    std::ranges::copy(past_of(previous), clock);
  }
  if (waits_for_source(event)) join(clock, index(event.source));
}

void HappensBefore::join(Position* __restrict clock, Position step) const {
  const Clock other = past_of(step);
  for (std::size_t thread = 0; thread < other.size(); thread++)
    clock[thread] = std::max(clock[thread], other[thread]);
}

/// Leaves out most steps that happen before one that is listed.
void HappensBefore::list_conflicts(const Entry& entry, Position step, Position skipped) {
  conflicts_.clear();
  const auto list_last = [&](const std::vector<Position>& steps) {
    const Position last = last_before(steps, step, skipped);
    if (last != nowhere) conflicts_.push_back(last);
    return last;
  };
  if (entry.access == Access::none) return;
  if (entry.access == Access::everything) {
    const auto counts = [&](Position other) {
      return other < step && other != skipped && entries_[other].access != Access::none;
    };
    for (const std::vector<Position>& steps : steps_) {
      const auto last = std::find_if(steps.rbegin(), steps.rend(), counts);
      if (last != steps.rend()) conflicts_.push_back(*last);
    }
    return;
  }
  list_last(universal_);
  for (const PlaceId id : places_[entry.place].overlapping) {
    const Place& place = places_[id];
    const Position write = list_last(place.writes);
    if (entry.access != Access::write) continue;
    for (auto at = place.reads.rbegin(); at != place.reads.rend() && (write == nowhere || *at > write); ++at)
      if (*at < step && *at != skipped) conflicts_.push_back(*at);
  }
}

Position HappensBefore::last_write(Range footprint, Position limit) {
  const std::vector<Position>& writes = places_[place_of(footprint)].writes;
  const auto after = std::ranges::lower_bound(writes, limit);
  return after == writes.begin() ? nowhere : after[-1];
}

bool HappensBefore::harden(Range footprint) {
  return !std::exchange(places_[place_of(footprint)].hardened, true);
}

std::vector<Range> HappensBefore::hardened() const {
  std::vector<Range> footprints;
  for (const Place& place : places_)
    if (place.hardened) footprints.push_back(place.step.footprint);
  return footprints;
}

HappensBefore::PlaceId HappensBefore::place_of(Range footprint) {
  const auto key = std::bit_cast<Key<4>>(footprint);
  PlaceId id = place_ids_.find(key);
  if (id == 0) place_ids_.set(key, id = add_place({.footprint = footprint}));
  return id;
}

HappensBefore::PlaceId HappensBefore::place_of_section(const Event& section) {
  const auto key = std::bit_cast<Key<8>>(
      std::array{section.footprint.address, section.footprint.size, section.before, section.after});
  PlaceId id = section_ids_.find(key);
  if (id == 0) section_ids_.set(key, id = add_place(section));
  return id;
}

HappensBefore::PlaceId HappensBefore::add_place(const Event& step) {
  const auto id = static_cast<PlaceId>(places_.size());
  const Range footprint = step.footprint;
  places_.push_back({.step = step, .overlapping = {id}});
  const auto link = [&](PlaceId other) {
    const Event& rival = places_[other].step;
    if (!rival.footprint.overlaps(footprint) || are_unrelated_sections(rival, step)) return;
    places_[other].overlapping.push_back(id);
    places_[id].overlapping.push_back(other);
  };
  auto near = small_places_.lower_bound(footprint.address - std::min(footprint.address, small_place));
  for (; near != small_places_.end() && near->first < footprint.end(); ++near) link(near->second);
  std::ranges::for_each(large_places_, link);
  if (footprint.size <= small_place) {
    small_places_.emplace(footprint.address, id);
  } else {
    large_places_.push_back(id);
  }
  return id;
}

}  // namespace heddle::search
