// Threads that wait to be woken: on a condition variable, at a barrier or on a futex.
#pragma once

#include "runtime/schedule/interruptions.hpp"
#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

struct WaitQueues : RunPart<WaitQueues> {
  struct Waiter {
    /// The queue that the thread is in, until it is woken.
    const SyncObject* queue = nullptr;
    bool is_cancellable = false;
    /// The barrier or condition variable that the thread has yet to leave, unless that has been destroyed.
    const SyncObject* inside = nullptr;
    bool is_awaiting = false;
    /// The step that last woke the thread, and what that step released.
    EventId woken_by = EventId::none;
    ClockId clock = new_clock();
  };

  PerThread<Waiter> threads;
};

inline WaitQueues::Waiter& waiter(const Thread& thread) { return part<WaitQueues>().threads[thread]; }

/// Leaves the queue that the running thread has joined.
WaitEnd await_wake(const SyncObject& queue, Time deadline, Interruptible interruptible);

/// Returns false if the deadline came before a wake-up.
inline bool await_wake(const SyncObject& queue, Time deadline) {
  return await_wake(queue, deadline, Interruptible::no) == WaitEnd::succeeded;
}

/// Wakes at most `count` of the queue's threads, and returns how many. Which ones is a choice. `space` is
/// `sync_object`, or `wait_queue` if the queue's memory may be gone.
unsigned notify(const SyncObject& queue, unsigned count, Space space);

void wake(const Thread& thread);
void wake_all(const SyncObject& queue);
unsigned waiters_in(const SyncObject& queue);

}  // namespace heddle::rt::inline sync
