// The state of locks, semaphores, queues and atomics, kept apart from the program's memory, and the few
// operations from which every synchronisation function is built.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

/// Deadlines with a special meaning.
inline constexpr Time for_ever = INT64_MAX;
inline constexpr Time no_wait = INT64_MIN;

struct SyncPoint {
  Word address;
  /// As in `Event::before`; for a barrier, how many have arrived.
  Word state;
  ThreadId owner;
  /// Extra holds on a recursive mutex, or the parties of a barrier.
  std::uint32_t count;
  /// The bytes of the last atomic write.
  std::uint8_t size;
  bool initialized;
  /// Readers can hold it together.
  bool shareable;
  /// A robust mutex whose owner ended, and one that was then unlocked without repair.
  bool abandoned;
  bool unrecoverable;
  /// An idle loop took it, and some thread tried it without blocking. Together they can be noticed.
  bool polled;
  bool tried;
  SyncPoint* next_robust;
  Clock clock;
  /// What readers released. Only a writer acquires it.
  Clock readers_clock;
};

void reset_sync_points();
SyncPoint& point_at(Word address);
SyncPoint* find_point(Word address);

/// Fails unless `object` is live memory, and checks it against a `free` that nothing orders.
void use_object(const SyncPoint& point, Word size);
template <class T>
SyncPoint& point_for(T* object) {
  SyncPoint& point = point_at(address_of(object));
  use_object(point, sizeof(T));
  return point;
}

/// A step on the point's first byte, after which it must still be live memory.
Event& step_at(SyncPoint& point, EventKind kind, Access access, Poll poll = nullptr, std::uint8_t flags = 0);

void acquire_from(const Clock& clock);
void release_into(Clock& clock);

/// `kind` is `lock`, `lock_shared` or `take`. Returns false if the deadline came first.
bool acquire(SyncPoint& point, EventKind kind, Time deadline = for_ever);
/// `kind` is `unlock`, `unlock_shared` or `give`.
void release(SyncPoint& point, EventKind kind);

/// Leaves the queue that the running thread joined. Returns false if the deadline came before a wake-up.
bool await_wake(SyncPoint& queue, Time deadline);
/// A futex may be woken after its memory is gone.
enum class Liveness : std::uint8_t { required, optional };
/// Wakes at most `count` of the queue's threads, and returns how many. Which ones is a choice.
unsigned notify(SyncPoint& queue, unsigned count, Liveness liveness);
void wake(Thread& waiter);
unsigned waiters_in(const SyncPoint& queue);

/// Returns whether idle loops must not leave this lock out.
bool mark_polled(SyncPoint& lock);
/// Asks for that from now on, for each lock that this run both polled and tried.
void watch_contended_polls();

}  // namespace heddle::rt
