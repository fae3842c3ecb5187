// The hooks for locals whose address is taken.
#include "runtime/memory/locals.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/threads/spinning.hpp"
#include "runtime/threads/thread.hpp"

namespace heddle::rt {
namespace {

struct LiveLocal {
  Object* object;
  /// In the frame that owns it.
  Word slot;
};

constinit Buffer<LiveLocal, 1 << 23> live_locals[max_threads];

void leave_scope(abi::Site site, Object& local, Life life) {
  if (local.life == Life::alive) {
    await_end_of_life(site, local);
    end_life(site, local, life);
  }
}

void end_newest(abi::Site site) {
  auto& live = live_locals[index(current->id)];
  Object& local = *live.back().object;
  live.pop();
  leave_scope(site, local, Life::ended);
  quarantine_local(local);
}

/// An exception or a `longjmp` leaves frames without a word. Their slots are below the stack pointer.
void end_abandoned(abi::Site site, Word stack_pointer) {
  const Range stack = layout::within(index(current->id), layout::stack);
  if (!layout::holds(stack, stack_pointer)) return;
  const auto& live = live_locals[index(current->id)];
  while (!live.empty() && layout::holds(stack, live.back().slot) && live.back().slot < stack_pointer)
    end_newest(site);
}

}  // namespace

void begin_locals(ThreadId thread) { live_locals[index(thread)].clear(); }

void end_all_locals() {
  while (!live_locals[index(current->id)].empty()) end_newest(nullptr);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

void* abi::__heddle_local(Site site, void* slot, Word size, Word alignment) {
  if (!running()) return slot;
  end_abandoned(site, address_of(__builtin_frame_address(0)));
  Object& local = allocate_local(size, alignment, site_id(site));
  live_locals[index(current->id)].push({&local, address_of(slot)});
  return pointer_to(local.address);
}

void abi::__heddle_scope(Site site, void* local, Word enters) {
  if (!running()) return;
  Object& object = *object_before(address_of(local));
  if (enters == 0) return leave_scope(site, object, Life::out_of_scope);
  if (object.life == Life::alive) return journal_birth(object.range());
  object.life = Life::alive;
  make_fresh(object);
}

void abi::__heddle_release(Site site, void* local) {
  if (!running()) return;
  auto& live = live_locals[index(current->id)];
  const Range stack = layout::within(index(current->id), layout::stack);
  Word position = live.size();
  while (position > 0 && live[position - 1].object->address != address_of(local)) position--;
  if (position == 0) return;
  // Frames on stacks of the program's own, as with `swapcontext`, do not nest. Their locals just live on.
  for (Word later = position - 1; later < live.size(); later++)
    if (!layout::holds(stack, live[later].slot)) return live.shrink_to(position - 1);
  while (live.size() >= position) end_newest(site);
}
