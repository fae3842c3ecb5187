#pragma once

#include <functional>

#include "search/happens_before.hpp"

namespace heddle {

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
class RaceFinder {
 public:
  using Visit = std::function<void(const Race&)>;

  /// While `visit` runs, the order holds at least the events that show the race.
  void find(const Trace& trace, Novelty novelty, const Visit& visit);

  [[nodiscard]] HappensBefore& order() { return order_; }

 private:
  void find_for_acquire(const Trace& trace, const Event& acquire, Novelty novelty, const Visit& visit);

  HappensBefore order_;
};

}  // namespace heddle
