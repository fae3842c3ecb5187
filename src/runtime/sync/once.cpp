// `pthread_once` and the guards of function-local statics.
//
// Both are an atomic flag and a lock, in the bytes where glibc and the C++ ABI keep their own.
#include <pthread.h>

#include "runtime/base/interpose.hpp"
#include "runtime/sync/atomics.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/scheduler.hpp"

extern "C" void heddle_call_or_undo(void (*body)(), void (*undo)(void*), void* argument);

HEDDLE_EXPORT int __cxa_guard_acquire(std::int64_t* guard);
HEDDLE_EXPORT void __cxa_guard_release(std::int64_t* guard);
HEDDLE_EXPORT void __cxa_guard_abort(std::int64_t* guard);

using namespace heddle;
using namespace heddle::rt;

namespace {

constexpr Word once_done = 2;
constexpr Word guard_done = 1;

bool is_done(void* control) {
  return atomic_load(calling_site(), {address_of(control), 1}, MemoryOrder::acquire) != 0;
}
SyncPoint& lock_of(void* control) { return point_at(address_of(control) + 1); }

void give_up(void* control) { release(lock_of(control), EventKind::unlock); }

/// Returns whether the running thread is to do the work. If so it holds the lock.
bool claim(void* control) {
  acquire(lock_of(control), EventKind::lock);
  if (!is_done(control)) return true;
  give_up(control);
  return false;
}

void complete(void* control, Word done) {
  atomic_store(calling_site(), {address_of(control), 1}, done, MemoryOrder::release);
  give_up(control);
}

}  // namespace

HEDDLE_EXPORT int pthread_once(pthread_once_t* control, void (*routine)()) {
  HEDDLE_ONLY_IN_RUN(pthread_once, control, routine);
  if (is_done(control) || !claim(control)) return 0;
  heddle_call_or_undo(routine, give_up, control);
  complete(control, once_done);
  return 0;
}

int __cxa_guard_acquire(std::int64_t* guard) {
  HEDDLE_ONLY_IN_RUN(__cxa_guard_acquire, guard);
  return claim(guard) ? 1 : 0;
}

void __cxa_guard_release(std::int64_t* guard) {
  HEDDLE_ONLY_IN_RUN(__cxa_guard_release, guard);
  complete(guard, guard_done);
}

void __cxa_guard_abort(std::int64_t* guard) {
  HEDDLE_ONLY_IN_RUN(__cxa_guard_abort, guard);
  give_up(guard);
}
