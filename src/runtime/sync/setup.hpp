// Initialising and destroying a lock, a semaphore, a condition variable or a barrier.
//
// Each writes the object's first byte, as a plain store would, and so races with any use that nothing orders.
// `noun` is what a finding calls the object.
#pragma once

#include "runtime/base/trap.hpp"
#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

/// Makes the object a new one. libc then has to initialise its memory.
SyncObject& initialise(Range bytes, const char* noun);
void destroy(Range bytes, const char* noun);

/// As the program or a scenario ends. The destructor of a `std::mutex` calls no function, so only now does it
/// show that one was deleted while it was locked.
void find_deleted_held_locks();

void check_unusual_start(Range bytes);

/// For a mutex that has no mark, a read-write lock or a condition variable. Every static initialiser starts
/// with zero, and neither new memory nor a copy of a held mutex does.
template <class T>
void check_initialised(const T* object) {
  std::uint32_t start = 0;
  __builtin_memcpy(&start, object, sizeof start);
  if (start != 0) check_unusual_start(bytes_of(object));
}

/// `realloc` is about to move these bytes, and the state of the objects in them would stay behind.
void check_nothing_in_use_moves(Range bytes);

/// For an `init` function that takes attributes, and so has work to do before the first run too. `real_init`
/// calls libc's. Its result is returned.
template <class Init>
int initialise_with(Range bytes, const char* noun, const Attributes& attributes, Init real_init) {
  initialize();
  if (phase == Phase::native) return real_init();
  if (running()) initialise(bytes, noun);
  // libc asks the kernel whether it supports priority inheritance.
  const UntrappedSystemCalls untrapped;
  const int error = real_init();
  if (error == 0) note_attributes(bytes, attributes);
  return error;
}

}  // namespace heddle::rt::inline sync
