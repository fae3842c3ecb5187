// A thread that is woken at a barrier or a condition variable writes to it once more on its way out.
// `pthread_barrier_destroy` and `pthread_cond_destroy` wait for that, so the memory may be freed after them.
// To free it without them is a use after free.
#pragma once

#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

/// The running thread begins and ends a wait at the object.
void enter(const SyncObject& object);
void leave(const SyncObject& object);

/// The object is being destroyed.
void await_leavers(const SyncObject& object);

}  // namespace heddle::rt::inline sync
