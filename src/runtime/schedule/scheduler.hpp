// Lets one thread take one step at a time: first as the test's prefix says, then as its policy does.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/schedule/expiry.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

/// What the scheduler knows of a thread.
struct Scheduled {
  /// The step that the thread waits to take, if it `is_waiting`, and where that is in the program.
  Event next;
  Condition condition;
  abi::Site site = nullptr;
  const abi::Frame* frame = nullptr;
  bool is_waiting = false;
  bool is_cancellation_point = false;

  /// Its latest call out of instrumented code was a step on the files, so the system calls in it need none.
  bool is_in_file_call = false;

  bool is_asleep = false;
  bool has_yielded = false;
  /// Its pending step waits for a change to what its loop reads.
  bool is_spinning = false;
  /// If its status is `stopped`.
  Stop stop = Stop::failure;
  std::uint32_t step_count = 0;
  EventId last_step = EventId::none;
  /// Under `Sleeps::race`: where it has slept since its last step.
  SiteId woke_at = SiteId::none;
};

/// What changes once a run has forked, in the parent or in a child; see kernel/process_link.hpp. Only the
/// first two are always there.
struct ProcessHooks {
  /// In place of `take_step`.
  Event& (*take_step)(abi::Site site);
  /// Before the next thread is chosen.
  void (*before_choice)();
  /// In place of `record_first_step`, `pause_running_thread` and `exit_at_once`.
  void (*begin_thread)();
  void (*pause)();
  void (*exit)(int status);
  /// For `misses_signal`, of a helper thread.
  bool (*is_outdated)(const Thread& helper);
};

struct Scheduler : RunPart<Scheduler> {
  /// The last step that wrote to an address, and its thread's time.
  struct LastWrite {
    EventId step = EventId::none;
    Time time = 0;
  };

  PerThread<Scheduled> threads;
  const ProcessHooks* processes = nullptr;
  RunMap<LastWrite> last_writes;
  std::uint32_t next_move = 0;
  bool is_past_prefix = false;
  unsigned sleepers = 0;
  unsigned spurious_used = 0;
  EventId last_step = EventId::none;

  // Of the step that has just been chosen.
  std::uint16_t choice = 0;
  std::uint32_t missed = 0;
  bool preempts = false;

  /// Stands in for the event of a step that no other thread could notice.
  Event unrecorded;
};

inline Scheduled& scheduled(const Thread& thread) { return part<Scheduler>().threads[thread]; }
inline Time& deadline_of(const Thread& thread) { return scheduled(thread).condition.deadline; }

/// Also brings the thread's pending step up to date.
inline Readiness readiness(const Thread& thread) {
  if (thread.status != Status::active) return Readiness::blocked;
  Scheduled& state = scheduled(thread);
  if (state.condition.poll == nullptr) return Readiness::ready;
  const Readiness polled = state.condition.poll(state.condition, state.next);
  return orders_sleeps() && awaits_deadline(thread) ? readiness_before_deadline(thread, polled) : polled;
}

/// For `perform`, which has set the running thread's pending step. Waits until the thread is chosen, and
/// returns the event to be finished. A step that no other thread could notice is taken at once, and its event
/// is not recorded.
Event& take_step(abi::Site site);
/// The same with no regard for other processes.
Event& take_own_step(abi::Site site);

inline bool is_recorded(const Event& step) { return &step != &part<Scheduler>().unrecorded; }

/// Makes `start` the pending step of a thread that the running thread has just created at `site`.
void schedule_start(const Thread& child, abi::Site site);
/// The second half of `take_step`. A new thread begins with it, since its first step was pending before it
/// ran.
Event& record_chosen_step();

inline void record_first_step() {
  const ProcessHooks* processes = part<Scheduler>().processes;
  if (processes != nullptr && processes->begin_thread != nullptr)
    processes->begin_thread();
  else
    record_chosen_step();
}

/// Records a step of a thread that is not running. No policy is asked, since no other step is possible.
EventId record_expiry(Thread& thread, const Event& expiry);

/// The running thread offers the others the next turn.
inline void yield() { scheduled(current()).has_yielded = true; }

/// As `stop_thread`, which lower layers call.
[[noreturn]] void stop_running_thread(Stop why);
/// As `stop_thread(Stop::spin)`, but returns if the thread is revived.
void pause_running_thread();
void revive(Thread& thread);
/// Passes control on from a thread that has ended.
[[noreturn]] void leave_for_good();

/// After a checkpoint: the steps so far are the first moves of the test now in the channel.
void rejoin_prefix();

}  // namespace heddle::rt::inline schedule
