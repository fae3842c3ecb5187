#include "search/happens_before.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "support/check.hpp"

namespace heddle::search {
namespace {

using solver::Key;

/// Footprints up to this size are found by address, and the few larger ones by a scan.
constexpr std::uint64_t max_small_size = 64;
/// Clocks grow by this many threads at a time, because the order is rebuilt when they do.
constexpr std::size_t clock_width_step = 4;
constexpr std::size_t max_clock_entries_of_cut_run = 24 << 20;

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
    threads_ = (trace.threads.size() / clock_width_step + 1) * clock_width_step;
    steps_.resize(threads_);
  }
  // No search that has a cut run is exhaustive, and endless creation of threads would take gigabytes.
  if (trace.outcome == Outcome::cut)
    events_ = events_.first(std::min(events_.size(), max_clock_entries_of_cut_run / threads_));
  while (size() > std::min<std::size_t>(unchanged, events_.size())) remove_last();
  if (clocks_.size() < events_.size() * threads_) clocks_.resize(events_.size() * threads_);
}

void HappensBefore::remove_last() {
  const Entry entry = entries_.back();
  entries_.pop_back();
  if (entry.thread == ThreadId::none) return;
  std::vector<Position>& own_steps = steps_[index(entry.thread)];
  HEDDLE_CHECK(!own_steps.empty() && own_steps.back() == size());
  own_steps.pop_back();
  if (!expiries_.empty() && expiries_.back() == size()) expiries_.pop_back();
  if (std::vector<Position>* list = list_for(entry)) {
    HEDDLE_CHECK(!list->empty() && list->back() == size());
    list->pop_back();
  }
}

std::vector<Position>* HappensBefore::list_for(const Entry& entry) {
  if (entry.access == Access::read) return &locations_[entry.location].reads;
  if (entry.access == Access::write) return &locations_[entry.location].writes;
  return entry.access == Access::everything ? &global_steps_ : nullptr;
}

std::span<const Position> HappensBefore::add_next() {
  HEDDLE_CHECK(has_next());
  const Position position = size();
  const Event& event = events_[position];
  if (!event.is_step()) {
    entries_.emplace_back();
    return {};
  }

  HEDDLE_CHECK(index(event.thread) < threads_);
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
  // No step happens before itself.
  HEDDLE_CHECK(!holds({clock, threads_}, event.thread, position));
  clock[index(event.thread)] = position + 1;

  entries_.push_back(entry);
  steps_[index(event.thread)].push_back(position);
  if (event.kind == EventKind::expire) expiries_.push_back(position);
  if (std::vector<Position>* list = list_for(entry)) list->push_back(position);
  return races_;
}

Clock HappensBefore::past_without(Position step, Position first, Access access) {
  HEDDLE_CHECK(first < step && step + 1 == size());
  Entry entry = entries_[step];
  entry.access = access;
  other_past_.resize(threads_);
  start_clock(step, other_past_.data());
  list_conflicts(entry, step, first);
  for (const Position earlier : conflicts_) {
    if (!holds(past_of(earlier), entries_[first].thread, first)) join(other_past_.data(), earlier);
  }
  return other_past_;
}

Clock HappensBefore::past_in_place_of(Position first, const Event& step, Clock own_past) {
  other_past_.assign(own_past.begin(), own_past.end());
  list_conflicts(entry_for(step), first, nowhere);
  for (const Position earlier : conflicts_) join(other_past_.data(), earlier);
  return other_past_;
}

HappensBefore::Entry HappensBefore::entry_for(const Event& step) {
  Entry entry{.thread = step.thread, .access = step.access};
  if (step.access != Access::read && step.access != Access::write) return entry;
  entry.location = is_bounded_section(step) ? location_of_section(step) : location_of(step.footprint);
  if (locations_[entry.location].is_treated_as_write && (step.has(Event::attempt) || is_by_reader(step)))
    entry.access = Access::write;
  return entry;
}

/// Sets `clock` to the step's predecessors in its own thread, the step that enabled it, and the last expiry.
void HappensBefore::start_clock(Position step, Position* clock) const {
  const Event& event = events_[step];
  const Position previous = last_before(steps_[index(event.thread)], step);
  if (previous == nowhere) {
    std::fill_n(clock, threads_, 0);
  } else {
    std::ranges::copy(past_of(previous), clock);
  }
  if (!expiries_.empty() && (previous == nowhere || previous < expiries_.back()))
    join(clock, expiries_.back());
  if (event.kind == EventKind::expire) {
    for (const std::vector<Position>& steps : steps_)
      if (!steps.empty()) join(clock, steps.back());
  }
  if (event.source == EventId::none) return;
  const Position source = index(event.source);
  if (waits_for_source(event) || (event.access == Access::none && reads_cell(event))) join(clock, source);
  if (event.kind == EventKind::resume && is_commuting_arrival(events_[source])) join_arrivals(clock, source);
}

/// Joins all arrivals of the round that `arrival` is in.
void HappensBefore::join_arrivals(Position* clock, Position arrival) const {
  const std::uint64_t round = events_[arrival].before;
  std::uint64_t left = events_[arrival].expected;
  const std::vector<Position>& reads = locations_[entries_[arrival].location].reads;
  for (auto at = reads.rbegin(); at != reads.rend() && left > 0; ++at) {
    if (!is_commuting_arrival(events_[*at]) || events_[*at].before != round) continue;
    join(clock, *at);
    left--;
  }
}

void HappensBefore::join(Position* __restrict clock, Position step) const {
  HEDDLE_CHECK(step < size());
  const Clock other = past_of(step);
  for (std::size_t thread = 0; thread < other.size(); thread++)
    clock[thread] = std::max(clock[thread], other[thread]);
}

/// Fills `conflicts_` with the steps before `step` that conflict with `entry`. A step that happens before a
/// listed step is mostly left out.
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
  list_last(global_steps_);
  for (const LocationId id : locations_[entry.location].overlapping) {
    const Location& location = locations_[id];
    const Position write = list_last(location.writes);
    if (entry.access != Access::write) continue;
    for (auto at = location.reads.rbegin(); at != location.reads.rend() && (write == nowhere || *at > write);
         ++at)
      if (*at < step && *at != skipped) conflicts_.push_back(*at);
  }
}

Position HappensBefore::last_write(Range footprint, Position limit) {
  const std::vector<Position>& writes = locations_[location_of(footprint)].writes;
  const auto after = std::ranges::lower_bound(writes, limit);
  return after == writes.begin() ? nowhere : after[-1];
}

bool HappensBefore::treat_as_write(Range footprint) {
  Location& location = locations_[location_of(footprint)];
  const bool is_new = !location.is_treated_as_write;
  location.is_treated_as_write = true;
  return is_new;
}

std::vector<Range> HappensBefore::treated_as_writes() const {
  std::vector<Range> footprints;
  for (const Location& location : locations_)
    if (location.is_treated_as_write) footprints.push_back(location.step.footprint);
  return footprints;
}

HappensBefore::LocationId HappensBefore::location_of(Range footprint) {
  const auto key = std::bit_cast<Key<4>>(footprint);
  if (const LocationId known = location_ids_.find(key)) return known;
  const LocationId id = add_location({.footprint = footprint});
  location_ids_.set(key, id);
  return id;
}

HappensBefore::LocationId HappensBefore::location_of_section(const Event& section) {
  const auto key = std::bit_cast<Key<8>>(
      std::array{section.footprint.address, section.footprint.size, section.before, section.after});
  if (const LocationId known = section_ids_.find(key)) return known;
  const LocationId id = add_location(section);
  section_ids_.set(key, id);
  return id;
}

HappensBefore::LocationId HappensBefore::add_location(const Event& step) {
  const auto id = static_cast<LocationId>(locations_.size());
  const Range footprint = step.footprint;
  locations_.push_back({.step = step, .overlapping = {id}});
  const auto link = [&](LocationId other) {
    const Event& other_step = locations_[other].step;
    if (!other_step.footprint.overlaps(footprint) || are_unrelated_sections(other_step, step)) return;
    locations_[other].overlapping.push_back(id);
    locations_[id].overlapping.push_back(other);
  };
  auto near = small_locations_.lower_bound(footprint.address - std::min(footprint.address, max_small_size));
  for (; near != small_locations_.end() && near->first < footprint.end(); ++near) link(near->second);
  std::ranges::for_each(large_locations_, link);
  if (footprint.size <= max_small_size) {
    small_locations_.emplace(footprint.address, id);
  } else {
    large_locations_.push_back(id);
  }
  return id;
}

}  // namespace heddle::search
