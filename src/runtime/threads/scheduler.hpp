// Lets one thread take one step at a time: first as the test's prefix says, then as its policy does.
#pragma once

#include "runtime/base/layout.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/threads/thread.hpp"

namespace heddle::rt {

/// Threads made and not yet joined, the main one included. Under `Test::fresh_reads` it never falls.
inline constinit unsigned unjoined_threads = 1;

/// Every other thread has been joined. Nothing can race with this one, under any schedule that leads here.
inline bool alone() { return unjoined_threads == 1; }

void reset_scheduler();
/// After a checkpoint: the steps so far are the first moves of the test now in the channel.
void rejoin_prefix();

constexpr Event step_on_name(Range name, EventKind kind, Access access, std::uint8_t flags = 0) {
  return {.kind = kind, .intent = kind, .access = access, .flags = flags, .footprint = name};
}

inline Event step_on(Range range, EventKind kind, Access access, std::uint8_t flags = 0) {
  return step_on_name({stable_name(range.address), range.size}, kind, access, flags);
}

/// Waits until the running thread is chosen to take `step`, and returns its event for the caller to finish.
/// A step that no other thread could notice is taken at once, and its event is not recorded.
Event& take_step(abi::Site site, const Event& step, Poll poll = nullptr, void* subject = nullptr);

/// The second half of `take_step`, for a new thread, whose first step was pending before it ran.
Event& record_chosen_step();

bool is_recorded(const Event& step);

/// The thread takes no more steps, and the others go on.
[[noreturn]] void stop_thread(Stop why);
/// The same, for a thread that has ended.
[[noreturn]] void leave_for_good();

inline Readiness readiness(Thread& thread) {
  if (thread.status != Status::active) return Readiness::blocked;
  return thread.poll == nullptr ? Readiness::ready : thread.poll(thread);
}

/// Whether a wait or a weak compare-exchange is to fail spuriously.
bool choose_spurious(abi::Site site);

}  // namespace heddle::rt
