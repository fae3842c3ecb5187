#pragma once

#include <span>
#include <vector>

#include "search/graph/planner.hpp"

namespace heddle::search {

/// Puts a run's events in the order of the path that it realised. Steps on cells lose their `access`, so that
/// `HappensBefore` orders them by reads-from alone, and each `source` is a position in the new order.
class Arrangement {
 public:
  /// Both must outlast this object.
  Arrangement(const PathTree& path, const Plan& plan) : path_(path), plan_(plan) {}

  void begin(const Trace& trace);
  /// The run's event for a planned one, with the run's own `source`. Null if the run did not come so far.
  [[nodiscard]] const Event* find(const Event& planned) const;

  // One of these three follows `begin`. The trace lasts until the next `begin`.

  /// The path, the revisited read, and the rest of the run. It is shorter than the path if the run left that.
  const Trace& whole_run();
  /// For a run in which the path's last step is not what the path needs, and which may then have gone astray:
  /// the path up to that step and its comparison.
  const Trace& up_to_last_step();
  /// The same for the revisited read.
  const Trace& up_to_revisited_read();

  /// Where that read is in the trace, or `nowhere`.
  [[nodiscard]] Position revisited() const { return revisited_; }

 private:
  [[nodiscard]] const Event* event_of(ThreadId thread, std::uint32_t ordinal) const;
  /// The thread's first event that has not been taken, or null.
  [[nodiscard]] const Event* next_of(ThreadId thread) const;
  const Event& append(Position in_run);
  const Event& take(ThreadId thread);
  bool take_as_planned(const Event& planned);
  void take_decisions(ThreadId thread);
  void take_with_comparison(ThreadId thread);
  void substitute(const Event& record);
  ThreadId substitute_all_before_last_step();
  const Trace& as_part_of_a_run();

  const PathTree& path_;
  const Plan& plan_;
  std::span<const Event> run_;
  Trace trace_;
  std::vector<Event> events_;
  Position revisited_ = nowhere;
  /// By position in the run; `nowhere` until it is taken.
  std::vector<Position> places_;
  /// By thread, its positions in the run, and how many of them have been taken.
  std::vector<std::vector<Position>> positions_;
  std::vector<std::uint32_t> taken_;
  Position end_of_taken_ = 0;
};

}  // namespace heddle::search
