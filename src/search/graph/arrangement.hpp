#pragma once

#include <span>
#include <vector>

#include "search/happens_before.hpp"

namespace heddle::search {

/// Puts a run's events in another order, thread by thread. Steps on cells lose their `access`, so that
/// `HappensBefore` orders them by reads-from alone, and each `source` is a position in the new order.
class Arrangement {
 public:
  void begin(const Trace& trace);

  /// Null if the run has no such event. Its `source` is the run's own.
  [[nodiscard]] const Event* find(ThreadId thread, std::uint32_t ordinal) const;
  /// The thread's first event that has not been taken, or null.
  [[nodiscard]] const Event* next_of(ThreadId thread) const;

  /// Appends that event, which must exist.
  const Event& take(ThreadId thread);
  /// Takes the thread's events up to its next step.
  void take_decisions(ThreadId thread);
  /// Takes all that is left, in the run's order.
  void take_rest();
  /// Appends `record` in place of its thread's next event, which need not exist.
  void substitute(const Event& record);
  void drop_last() { events_.pop_back(); }

  /// Whether nothing that is left ran before something that has been taken.
  [[nodiscard]] bool has_taken_a_prefix() const { return end_of_taken_ == events_.size(); }
  [[nodiscard]] std::span<const Event> events() const { return events_; }

 private:
  const Event& append(Position in_run);

  std::span<const Event> run_;
  std::vector<Event> events_;
  /// By position in the run; `nowhere` until it is taken.
  std::vector<Position> places_;
  /// By thread, its positions in the run, and how many of them have been taken.
  std::vector<std::vector<Position>> positions_;
  std::vector<std::uint32_t> taken_;
  Position end_of_taken_ = 0;
};

}  // namespace heddle::search
