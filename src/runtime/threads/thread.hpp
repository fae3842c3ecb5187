#pragma once

#include <span>

#include "runtime/core/state.hpp"
#include "runtime/threads/clock.hpp"

namespace heddle::rt {

struct Section;
struct SyncPoint;
struct Thread;

enum class Status : std::uint8_t { active, stopped, ended };

/// Why a thread takes no more steps though it has not ended.
enum class Stop : std::uint8_t {
  failure,
  assumption,
  exit,
  spin,   ///< after an iteration that changed nothing
  retry,  ///< after such an iteration that another thread's write had spoiled
};

enum class Readiness : std::uint8_t {
  blocked,
  reluctant,  ///< it can go on, but only by timing out
  ready,
};

/// Says whether a thread's pending step can be taken now, and brings `Thread::next` up to date.
using Poll = Readiness (*)(Thread&);

/// Virtual nanoseconds since the run began.
using Time = std::int64_t;

/// A thread of the program, during one run.
struct Thread {
  ThreadId id = ThreadId::none;
  /// Its place in the order of creation, which indexes vector clocks.
  std::uint16_t rank = 0;
  Status status = Status::active;
  Stop stop = Stop::failure;
  Word thread_pointer = 0;

  // The step that it waits to take, if it is `waiting`.
  bool waiting = false;
  Event next;
  Poll poll = nullptr;
  void* subject = nullptr;
  Time deadline = 0;
  abi::Site site = nullptr;
  const abi::Frame* frame = nullptr;
  /// The queue that it is in, until it is woken.
  SyncPoint* queue = nullptr;
  bool wait_is_cancellable = false;
  bool asleep = false;
  bool yielded = false;
  bool spinning = false;

  std::uint32_t event_count = 0;
  std::uint32_t step_count = 0;
  std::uint32_t input_count = 0;
  std::uint16_t child_count = 0;
  EventId last_step = EventId::none;
  /// The step that last woke it, with the clock and time of the thread that took that step.
  EventId woken_by = EventId::none;
  Clock wake_clock;
  Time wake_time = 0;

  Clock clock;
  /// Its clock at its last release fence, and what its next acquire fence will learn.
  Clock fenced;
  Clock unfenced;
  /// Each thread has its own time, never behind that of a step that it depends on. So a reading is the same
  /// in all equivalent schedules.
  Time time = 0;
  std::uint32_t clock_readings = 0;
  Word random_bytes = 0;
  Word mapped_bytes = 0;

  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  void* result = nullptr;
  Shadow argument_shadow = 0;
  Shadow result_shadow = 0;
  /// Its routine is over, so it can be joined. The main thread still has to exit after that.
  bool finished = false;
  bool detached = false;
  bool joined = false;

  bool cancel_requested = false;
  bool cancel_disabled = false;
  bool cancel_asynchronous = false;
  EventId cancelled_by = EventId::none;

  /// The outermost atomic section that it is in, if `atomic_depth` is not 0.
  Section* section = nullptr;
  std::uint32_t atomic_depth = 0;
  std::uint32_t shared_locks = 0;
  /// The robust mutexes that it holds, linked through the points.
  SyncPoint* robust_locks = nullptr;
  Word signal_mask = 0;
  /// Its latest call out of instrumented code was to something other than a model.
  bool in_library = false;
  /// Its tick when it last entered a binary library, which may have ordered its accesses unseen; else 0.
  std::uint32_t library_tick = 0;
  bool terminating = false;
  SiteId thrown_at = SiteId::none;
};

inline constinit Thread* current = nullptr;

/// Leaves the main thread alone, and current.
void reset_threads();

ThreadId next_child_id();
Thread& add_child();
Thread& child_of(const Thread& parent, std::uint16_t ordinal);
void retire(Thread& thread);

/// Null unless it exists in this run.
Thread* thread_named(ThreadId id);
/// By rank.
std::span<Thread* const> threads_of_run();
/// Those that have not ended, by id.
std::span<Thread* const> live_threads();

}  // namespace heddle::rt
