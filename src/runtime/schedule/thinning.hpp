// Lets a long run reach its end with a short trace; see `Limits::max_unrecorded_steps`.
//
// After each recorded step, the run *skips* a number of steps that grows with the length of the trace. A
// skipped step is checked as any other, but has no event, takes no move, and asks no policy: the running
// thread goes on, and if it blocks or yields, `Continue` names the next. So the moves still decide the whole
// run, and a failure replays and shrinks as a short one does. Ten million steps leave some 25,000 events.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline schedule {

struct Thinning : RunPart<Thinning> {
  std::uint32_t steps_to_skip = 0;
  /// Whether the step that has just been chosen is one of them.
  bool skips_chosen_step = false;
};

inline bool is_long_run() { return settings().limits.max_unrecorded_steps != 0; }
inline bool has_steps_to_skip() { return part<Thinning>().steps_to_skip != 0; }

/// After each recorded step of a long run.
void plan_skips();
/// The thread that takes the next step; null if that step has to be recorded after all.
Thread* choose_for_skipped_step();
/// Ends the run if it has had its share.
void count_skipped_step(abi::Site site);

}  // namespace heddle::rt::inline schedule
