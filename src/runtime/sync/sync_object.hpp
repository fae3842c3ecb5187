// The state of locks, semaphores, condition variables and barriers, kept apart from the program's memory.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline sync {

struct SyncObject {
  Word address;
  /// As in `Event::before`; for a barrier, how many threads have arrived.
  Word state = 0;
  ThreadId owner = ThreadId::none;
  /// Extra holds on a recursive lock, or the parties of a barrier.
  std::uint32_t count = 0;
  /// For a semaphore: `state` holds its count.
  bool is_initialised = false;
  /// Readers can hold it together.
  bool is_shareable = false;
  /// A robust mutex whose owner ended, and one that was then unlocked without repair.
  bool is_abandoned = false;
  bool is_unrecoverable = false;
  SyncObject* next_robust = nullptr;
  ClockId clock = new_clock();
  /// What readers released. Only a writer acquires it.
  ClockId readers_clock = new_clock();
};

struct SyncObjects : RunPart<SyncObjects> {
  struct OfThread {
    std::uint32_t shared_locks = 0;
    /// The robust mutexes that it holds, linked through `next_robust`.
    SyncObject* robust_locks = nullptr;
  };

  RunMap<SyncObject*> by_address;
  PerThread<OfThread> threads;
};

inline SyncObjects::OfThread& held_locks() { return part<SyncObjects>().threads[current()]; }

SyncObject& sync_object_at(Word address);

/// Fails unless all of `bytes` are alive, so that a model may look at libc's fields before its step.
SyncObject& live_sync_object(Range bytes);

template <class T>
SyncObject& sync_object_of(T* object) {
  return live_sync_object({address_of(object), sizeof(T)});
}

/// Of a step on the object.
inline Effect effect_on(const SyncObject& object, EventKind kind, Mode mode) {
  return {.kind = kind,
          .accesses = {
              Use{.where = {Space::sync_object, {object.address, 1}}, .mode = mode, .state = &object.state}}};
}

/// `kind` is `lock`, `lock_shared` or `take`. Returns false if the deadline came first.
bool acquire(SyncObject& object, EventKind kind, Time deadline = for_ever);
/// `kind` is `unlock`, `unlock_shared` or `give`.
void release(SyncObject& object, EventKind kind);

/// For a recursive lock that the running thread holds. No other thread can tell, so neither is a step.
void add_hold(SyncObject& lock);
void drop_hold(SyncObject& lock);

/// The step that ends the object's use. The caller then says whether that was a misuse.
void destroy(const SyncObject& object);

[[noreturn]] void fail_on_misuse(const char* message);

}  // namespace heddle::rt::inline sync
