#include "runtime/sync/leaving.hpp"

#include "runtime/schedule/perform.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {

void enter(const SyncObject& object) { waiter(current()).inside = &object; }

void leave(const SyncObject& object) {
  // A binary library may order its `free` by means that heddle cannot see.
  if (alone() || in_library()) return;
  const abi::Site site = calling_site();
  const Range first_byte = {object.address, 1};
  perform(site, {.kind = EventKind::read,
                 .visibility = Visibility::if_watched,
                 .accesses = {Use{{Space::wait_queue, first_byte}, Mode::read}}});
  if (waiter(current()).inside == nullptr) return;
  check_for_race(site, first_byte, Touching::leaving,
                 check_bounds(site, first_byte, object.address, Access::write));
}

void await_leavers(const SyncObject& object) {
  for (const Thread* thread : live_threads())
    if (waiter(*thread).inside == &object) waiter(*thread).inside = nullptr;
}

}  // namespace heddle::rt::inline sync
