#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "consistency/views.hpp"
#include "search/steps.hpp"
#include "solver/flat_map.hpp"
#include "trace/trace.hpp"

namespace heddle::search {

using consistency::Clock;
using consistency::nowhere;
using consistency::Position;

/// Whether `clock` holds the step that `thread` took at `position`.
inline bool holds(Clock clock, ThreadId thread, Position position) { return position < clock[index(thread)]; }

/// The order of a run's steps that every equivalent run keeps: each thread's own order, the step that enabled
/// a `start`, `join` or `resume`, and the order of each pair that conflicts. Vector clocks as in Sen and
/// Agha's jCUTE. Every strategy that needs this order gets it here. The runners' race detectors keep the
/// weaker order of the language's memory model, in which a conflict alone orders nothing.
///
/// An `expire` follows all earlier steps, and precedes all later ones.
///
/// A step on a cell that is given with `Access::none` conflicts with nothing, and follows the write that it
/// reads.
///
/// Successive runs share a prefix, so the order is cut back and grown again rather than rebuilt. Steps are
/// indexed by footprint, so adding one costs no more in a long run than in a short one.
class HappensBefore {
 public:
  /// Turns to a new trace, whose first `unchanged` events are those of the last trace. Fewer may be kept.
  void begin(const Trace& trace, Position unchanged);
  /// How many events are in the order.
  [[nodiscard]] Position size() const { return static_cast<Position>(entries_.size()); }
  /// The width of a clock.
  [[nodiscard]] std::size_t threads() const { return threads_; }
  /// Whether the trace has another event to add. Of a huge run that was cut, only the first part is taken.
  [[nodiscard]] bool has_next() const { return size() < events_.size(); }
  /// Adds the next event of the trace. Returns the steps that race with the event, latest first: each
  /// conflicts with it, and nothing else orders the two.
  std::span<const Position> add_next();

  /// A step and all that happens before it.
  [[nodiscard]] Clock past_of(Position step) const {
    return {&clocks_[std::size_t{step} * threads_], threads_};
  }
  /// What would happen before `step`, the step added last, if it came ahead of `first` and had `access`. The
  /// clock lasts until the next call.
  Clock past_without(Position step, Position first, Access access);
  /// The same for a step that is not in the order, and conflicts with nothing in `own_past` after `first`.
  Clock past_in_place_of(Position first, const Event& step, Clock own_past);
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
    for (const LocationId location : locations_[location_of(step.footprint)].overlapping)
      scan(locations_[location].writes);
    scan(global_steps_);
  }

  /// The last step before `limit` that wrote exactly `footprint`, or `nowhere`.
  Position last_write(Range footprint, Position limit);

  /// From now on, failed attempts and readers' locks on `footprint` count as writes. False if not new.
  bool treat_as_write(Range footprint);
  [[nodiscard]] std::vector<Range> treated_as_writes() const;
  /// A step's access, after `treat_as_write`.
  [[nodiscard]] Access access_of(Position step) const { return entries_[step].access; }
  Access access_of(const Event& step) { return entry_for(step).access; }

 private:
  using LocationId = std::uint32_t;

  /// One footprint, kept from run to run.
  struct Location {
    /// Has the footprint, and for a section the bits that decide its conflicts.
    Event step;
    /// Includes this location.
    std::vector<LocationId> overlapping;
    std::vector<Position> reads;
    std::vector<Position> writes;
    bool is_treated_as_write = false;
  };

  struct Entry {
    LocationId location = 0;
    /// `none` for a decision.
    ThreadId thread = ThreadId::none;
    Access access = Access::none;
  };

  void remove_last();
  /// The list that indexes the step by its footprint; null if the step touches nothing.
  std::vector<Position>* list_for(const Entry& entry);
  LocationId location_of(Range footprint);
  LocationId location_of_section(const Event& section);
  LocationId add_location(const Event& step);
  [[nodiscard]] Entry entry_for(const Event& step);
  void start_clock(Position step, Position* clock) const;
  void join(Position* clock, Position step) const;
  void join_arrivals(Position* clock, Position arrival) const;
  void list_conflicts(const Entry& entry, Position step, Position skipped);

  std::span<const Event> events_;
  std::size_t threads_ = 0;
  std::vector<Entry> entries_;
  /// A row of `threads_` for each position.
  std::vector<Position> clocks_;
  /// By thread.
  std::vector<std::vector<Position>> steps_;
  /// The steps that conflict with everything.
  std::vector<Position> global_steps_;
  std::vector<Position> expiries_;

  /// The first is a placeholder.
  std::vector<Location> locations_{1};
  solver::FlatMap<solver::Key<4>, LocationId> location_ids_;
  solver::FlatMap<solver::Key<8>, LocationId> section_ids_;
  std::multimap<std::uint64_t, LocationId> small_locations_;
  std::vector<LocationId> large_locations_;

  // Results of the last call, kept to save allocations.
  std::vector<Position> conflicts_;
  std::vector<Position> races_;
  std::vector<Position> other_past_;
};

}  // namespace heddle::search
