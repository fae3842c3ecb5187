#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "solver/flat_map.hpp"
#include "trace/trace.hpp"

namespace heddle::search {

/// An index into `Trace::events`.
using Position = std::uint32_t;
inline constexpr Position nowhere = UINT32_MAX;

/// A set of steps that is closed under happens-before: for each thread, the position just after its last
/// step in the set, or 0.
using Clock = std::span<const Position>;

/// Whether `clock` holds the step that `thread` took at `position`.
inline bool holds(Clock clock, ThreadId thread, Position position) { return position < clock[index(thread)]; }

/// Whether another thread can disable the step by taking its lock or semaphore first.
constexpr bool acquires(const Event& step) {
  return !step.has(Event::attempt) && (step.kind == EventKind::lock || step.kind == EventKind::lock_shared ||
                                       step.kind == EventKind::take);
}

/// Whether the step is blocked until its `source` has run.
constexpr bool waits_for_source(const Event& step) {
  return !step.has(Event::attempt) && step.source != EventId::none &&
         (step.kind == EventKind::start || step.kind == EventKind::join || step.kind == EventKind::resume);
}

constexpr bool is_shared(const Event& step) {
  return step.kind == EventKind::lock_shared || step.kind == EventKind::unlock_shared;
}

constexpr bool covers(Range outer, Range inner) {
  return outer.address <= inner.address && inner.end() <= outer.end();
}

/// The order of a run's steps that every equivalent run keeps: each thread's own order, the step that
/// enabled a `start`, `join` or `resume`, and the order of each pair that conflicts. Vector clocks as in
/// Sen and Agha's jCUTE.
///
/// Successive runs share a prefix, so the order is cut back and grown again rather than rebuilt. Steps are
/// indexed by footprint, so adding one costs no more in a long run than in a short one.
class HappensBefore {
 public:
  /// Turns to a new trace, whose first `unchanged` events are those of the last. Fewer may be kept.
  void begin(const Trace& trace, Position unchanged);
  /// How many events are in the order.
  [[nodiscard]] Position size() const { return static_cast<Position>(entries_.size()); }
  /// Whether there is another to add. Of a huge run that was cut, only the first part is taken.
  [[nodiscard]] bool has_next() const { return size() < events_.size(); }
  /// Adds the next event of the trace. Returns the steps that it races with, latest first: they conflict with
  /// it, and nothing else orders the two.
  std::span<const Position> add_next();

  /// A step and all that happens before it.
  [[nodiscard]] Clock past_of(Position step) const {
    return {&clocks_[std::size_t{step} * threads_], threads_};
  }
  /// What would happen before `step`, the one added last, if it came ahead of `rival` and had `access`.
  /// Lasts until the next call.
  Clock past_without(Position step, Position rival, Access access);
  /// The same for a step that is not in the order, and conflicts with nothing in `own_past` after `rival`.
  Clock past_in_place_of(Position rival, const Event& step, Clock own_past);
  /// In order.
  [[nodiscard]] std::span<const Position> steps_of(ThreadId thread) const { return steps_[index(thread)]; }

  /// Calls `visit(position)` for each step from `from` on that writes what `step` touches and is not in
  /// `past`.
  template <class Visit>
  void for_each_writer(const Event& step, Clock past, Position from, Visit visit) {
    const auto scan = [&](const std::vector<Position>& writes) {
      for (auto at = writes.rbegin(); at != writes.rend() && *at >= from; ++at) {
        if (holds(past, events_[*at].thread, *at)) return;
        visit(*at);
      }
    };
    for (const PlaceId place : places_[place_of(step.footprint)].overlapping) scan(places_[place].writes);
    scan(universal_);
  }

  /// The last step before `limit` that wrote exactly `footprint`, or `nowhere`.
  Position last_write(Range footprint, Position limit);

  /// From now on, failed attempts on `footprint` and its readers' locks count as writes. False if they did
  /// before.
  bool harden(Range footprint);
  [[nodiscard]] std::vector<Range> hardened() const;
  /// As this order sees it.
  [[nodiscard]] Access access_of(Position step) const { return entries_[step].access; }
  Access access_of(const Event& step) { return entry_for(step).access; }

 private:
  using PlaceId = std::uint32_t;

  /// One footprint, kept from run to run.
  struct Place {
    /// Its footprint, and for a section what else decides its conflicts.
    Event step;
    /// Itself too.
    std::vector<PlaceId> overlapping;
    std::vector<Position> reads;
    std::vector<Position> writes;
    bool hardened = false;
  };

  struct Entry {
    PlaceId place = 0;
    /// `none` for a decision.
    ThreadId thread = ThreadId::none;
    Access access = Access::none;
  };

  void remove_last();
  PlaceId place_of(Range footprint);
  PlaceId place_of_section(const Event& section);
  PlaceId add_place(const Event& step);
  [[nodiscard]] Entry entry_for(const Event& step);
  void start_clock(Position step, Position* clock) const;
  void join(Position* clock, Position step) const;
  void list_conflicts(const Entry& entry, Position step, Position skipped);

  std::span<const Event> events_;
  std::size_t threads_ = 0;
  std::vector<Entry> entries_;
  /// A row of `threads_` for each position.
  std::vector<Position> clocks_;
  std::vector<std::vector<Position>> steps_;
  /// The steps that conflict with everything.
  std::vector<Position> universal_;

  /// The first is a placeholder.
  std::vector<Place> places_{1};
  solver::FlatMap<solver::Key<4>, PlaceId> place_ids_;
  solver::FlatMap<solver::Key<8>, PlaceId> section_ids_;
  std::multimap<std::uint64_t, PlaceId> small_places_;
  std::vector<PlaceId> large_places_;

  std::vector<Position> conflicts_;
  std::vector<Position> races_;
  std::vector<Position> other_past_;
};

}  // namespace heddle::search
