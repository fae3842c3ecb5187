// A runner reads whichever write a move names. So a run with stale reads shows something about the program
// only if the memory model allows it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::findings {

std::span<const Event> events_before(const Trace& trace, const Failure& failure);
/// All events, but for a last update that the runner recorded and refused.
std::span<const Event> events_made(const Trace& trace);

bool is_allowed(const Trace& trace);
/// Whether the memory model allows the run up to the failure.
bool is_allowed(const Trace& trace, const Failure& failure);

/// Whether the run was the first to show a cell whose accesses must keep their order, as with mixed sizes.
/// Its stale reads of that cell may then be impossible, although the memory model allows the events.
bool has_doubtful_stale_reads(const Trace& trace);

/// Whether the step read an older write than the last, or stored before the last.
constexpr bool is_stale(const Event& step) { return step.missed != 0; }

Test without_stale_reads(Test test);

/// Which writes the stale steps of a run passed over. `Move::missed` counts from the last write so far, so it
/// must be worked out again when the steps are reordered.
class StaleSteps {
 public:
  StaleSteps() = default;
  explicit StaleSteps(std::span<const Event> events);

  /// Makes each step that was stale pass over the same writes, as far as `schedule` has them before it. Takes
  /// a thread's moves for its steps in the run, in their order.
  void carry_over(std::vector<Move>& schedule) const;

  /// Moves a stale step, with its thread's steps before it, ahead of the first write that it passed over.
  /// `schedule` starts with the run's own moves, and `stale` is an index into it.
  void hurry(std::vector<Move>& schedule, std::size_t stale) const;

 private:
  struct Step {
    std::uint64_t cell = 0;
    /// In the cell's final modification order, of the write that the step made or else read. The initial
    /// value has 0.
    std::size_t rank = 0;
    bool writes = false;
    bool is_stale = false;
  };

  // Both are empty if no step was stale.
  std::vector<Step> steps_;
  /// Indices into `steps_`.
  std::map<ThreadId, std::vector<std::size_t>> by_thread_;
};

}  // namespace heddle::findings
