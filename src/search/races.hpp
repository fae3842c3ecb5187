#pragma once

#include <functional>

#include "search/happens_before.hpp"

namespace heddle::search {

/// Two steps that could have come in the other order.
struct Race {
  Position first = 0;
  /// May be a pending step, which has not run.
  const Event& second;
  /// The steps that must be taken before `second` can go ahead of `first`, among those after `first`.
  Clock past;
  /// The length of the shortest prefix of the run that shows the race. Unless `second` acquires, it is the
  /// next event after that prefix.
  Position shown_by = 0;
  /// `second` may turn out to be blocked.
  bool may_block = false;
  /// Where `second` ran, if `past` is its own; otherwise `nowhere`.
  Position second_at = nowhere;
};

/// Which part of a run has not been seen before.
struct NewPart {
  /// The events before this position are those of the run that was looked at last.
  Position unchanged = 0;
  /// The first event that no earlier run had after the same prefix.
  Position first = 0;
  /// The event at `first` is another outcome of a step or decision that has been seen.
  bool is_outcome = false;
};

/// Finds each race in the one run that first shows it.
///
/// Most races show when their second step runs. A step that acquires is different: it cannot go ahead of the
/// release just before it, and it may never run at all. So an acquire races as soon as it is its thread's
/// next step. It races with each write to its object that would have let it through, and that does not happen
/// before the thread's last step.
///
/// Readers of a read-write lock commute with each other. A reader that takes no step between its lock and its
/// unlock counts as one read of the lock, and a writer goes ahead of both steps at once. With any other
/// reader, the writer might have to wait for any subset of the readers, so all steps on that lock are treated
/// as writes.
class RaceFinder {
 public:
  using Visit = std::function<void(const Race&)>;

  /// The races of the acquire at `acquire` whose first steps lie from `earliest` to `latest`.
  struct Batch {
    Position acquire = 0;
    Position earliest = 0;
    Position latest = 0;
  };

  /// From now on, an acquire that has run reports only its latest `count` races, and leaves the others to
  /// `put_off`. Otherwise many threads that take one lock give as many races as the square of their number.
  void limit_races_of_acquire(std::size_t count, std::function<void(Batch)> put_off);

  /// While `visit` runs, the order holds at least the events that show the race.
  void find(const Trace& trace, NewPart new_part, const Visit& visit);
  /// The order must hold just the events before the acquire.
  void find_in_batch(const Trace& trace, Batch batch, const Visit& visit);

  /// Must come before `find`. If it returns true, more steps conflict, and all races found so far are stale.
  bool treat_read_locks_as_writes(const Trace& trace);
  /// An attempt that goes ahead of a write to only part of its memory could turn into a write, and then
  /// conflict with reads that the race knows nothing of. On freed memory, it could stay a read where the
  /// values promise a write. Returns whether such an attempt is newly treated as a write.
  bool treat_attempt_as_write(const Trace& trace, const Race& race);

  [[nodiscard]] HappensBefore& order() { return order_; }

 private:
  void find_for_acquire(const Trace& trace, const Event& acquire, NewPart new_part, Position position,
                        const Visit& visit);
  void report_acquire(const Trace& trace, const Event& acquire, Batch batch, const Visit& visit);
  void report(const Trace& trace, Position first, Position second, const Visit& visit);

  HappensBefore order_;
  std::size_t max_races_of_acquire_ = SIZE_MAX;
  std::function<void(Batch)> put_off_;
  std::vector<Position> past_;
  std::vector<Position> writers_;
};

}  // namespace heddle::search
