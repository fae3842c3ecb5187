#include "runtime/sync/once.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/sync/atomics.hpp"
#include "runtime/sync/sync_object.hpp"

extern "C" void heddle_call_or_undo(void (*body)(), void (*undo)(void*), void* argument);

namespace heddle::rt::inline sync {
namespace {

// What glibc and the C++ ABI put in the flag.
constexpr Word once_done = 2;
constexpr Word guard_done = 1;

Range flag_of(void* control) { return {address_of(control), 1}; }
SyncObject& lock_of(void* control) { return sync_object_at(flag_of(control).end()); }

bool is_done(void* control) {
  return atomic_load(calling_site(), flag_of(control), MemoryOrder::acquire) != 0;
}

void complete(void* control, Word done) {
  atomic_store(calling_site(), flag_of(control), done, MemoryOrder::release);
  release(lock_of(control), EventKind::unlock);
}

}  // namespace

int run_once(void* control, void (*routine)()) {
  if (is_done(control) || !claim_guard(control)) return 0;
  heddle_call_or_undo(routine, give_up_guard, control);
  complete(control, once_done);
  return 0;
}

bool claim_guard(void* guard) {
  acquire(lock_of(guard), EventKind::lock);
  if (!is_done(guard)) return true;
  give_up_guard(guard);
  return false;
}

void complete_guard(void* guard) { complete(guard, guard_done); }
void give_up_guard(void* guard) { release(lock_of(guard), EventKind::unlock); }

}  // namespace heddle::rt::inline sync
