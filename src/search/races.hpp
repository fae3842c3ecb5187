#pragma once

#include <functional>

#include "search/happens_before.hpp"

namespace heddle::search {

/// Two steps that could have come in the other order.
struct Race {
  Position first = 0;
  /// It may be pending, and never have run.
  const Event& second;
  /// The steps that must be taken before `second` can go ahead of `first`, among those after `first`.
  Clock past;
  /// How long a prefix of the run shows the race. If `second` does not acquire, it comes just after that.
  Position shown_by = 0;
  /// `second` may turn out to be blocked.
  bool doubtful = false;
  /// Where `second` ran, if `past` is its own; otherwise `nowhere`.
  Position second_at = nowhere;
};

/// Which part of a run has not been seen before.
struct Novelty {
  /// The events before it are those of the run that was looked at last.
  Position unchanged = 0;
  /// The first event that no earlier run had after the same prefix.
  Position first = 0;
  /// The event at `first` is another outcome of a step or decision that has been seen.
  bool is_outcome = false;
};

/// Finds each race in the one run that first shows it.
///
/// Most races show when their second step runs. A step that acquires is different: it cannot go ahead of the
/// release just before it, and it may never run at all. So it races, from the moment that it is its thread's
/// next step, with each write to its object that would have let it through and does not happen before its
/// thread's last step.
///
/// Readers of a read-write lock commute with each other. A reader that takes no step between its lock and its
/// unlock counts as one read of the lock, which a writer can overtake as a whole. Otherwise the writer might
/// have to wait for any subset of the readers, and the lock must be hardened: all of its steps then conflict.
class RaceFinder {
 public:
  using Visit = std::function<void(const Race&)>;

  /// While `visit` runs, the order holds at least the events that show the race.
  void find(const Trace& trace, Novelty novelty, const Visit& visit);

  /// Call it before `find`. Returns whether it hardened a lock; then all races found so far are void.
  bool harden_locks(const Trace& trace);
  /// An attempt that overtakes a write to only part of its memory could turn into a write, and then conflict
  /// with reads that the race knows nothing of. Returns whether it hardened that memory, as above.
  bool harden_attempt(const Trace& trace, const Race& race);

  [[nodiscard]] HappensBefore& order() { return order_; }

 private:
  void find_for_acquire(const Trace& trace, const Event& acquire, Novelty novelty, const Visit& visit);

  void report(const Trace& trace, Position first, Position second, const Visit& visit);

  HappensBefore order_;
  std::vector<Position> past_;
};

}  // namespace heddle::search
