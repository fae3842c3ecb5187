// How time passes under `Sleeps::order`.
//
// Until its deadline, a sleep or a timed wait blocks as one with no deadline would. When no thread can go on,
// time moves to the earliest deadline. Each thread that waits for just that moment gets an `expire` step, and
// its wait then goes on as under `Sleeps::race`, with the deadline gone by. So threads that wake at the same
// moment run side by side.
//
// Expiries cut a run into *phases*. Equivalent schedules of a phase end in the same state, so the same expiry
// follows each of them, and a search has only to reverse races within phases. Three things would break that
// or keep time from passing:
//
//  - A spinning thread cannot be moved behind a write of a later phase. So it tries again after each expiry.
//  - A loop that polls and sleeps would fill the run with phases in which nothing happens. Its rounds are
//    skipped up to the next deadline that matters; see `Spinner::period`.
//  - A thread may be busy until the sleeper stops it. Before that costs the whole run, the sleep ends anyway.
//    That is a gap, and a failure counts only if the threads that were *overtaken* had ended by then.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct Expiries : RunPart<Expiries> {
  Expiries();

  /// The last deadline that has passed, and the step in which it did.
  Time now = 0;
  EventId last = EventId::none;
  /// With fewer steps left to the run, a sleep ends even if other threads can go on.
  std::uint32_t patience;
  /// The first such expiry.
  EventId first_early = EventId::none;
  RunBuffer<const Thread*, max_threads> overtaken;
};

inline bool orders_sleeps() { return semantics().sleeps == Sleeps::order; }

/// Whether the thread's pending step has a deadline that has to come before the step can time out.
bool awaits_deadline(const Thread& thread);

/// For `readiness`, of a thread that `awaits_deadline`. `polled` is what its condition has said.
Readiness readiness_before_deadline(const Thread& thread, Readiness polled);

/// Between two steps. Lets the earliest deadline pass if it is time for that.
void let_time_pass();

/// As the run ends. Takes back the failures that an early expiry may have caused, and returns the outcome.
Outcome discount_early_expiries(Outcome outcome);

}  // namespace heddle::rt::inline schedule
