#include "runtime/access/locals.hpp"

#include <ranges>

#include "runtime/access/lifetimes.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline access {
namespace {

void end_life(abi::Site site, Object& local, Life life) {
  if (local.life != Life::alive) return;
  perform(site, destruction_of(local));
  mark_ended(site, local, life);
}

void end_newest(abi::Site site, Life life = Life::ended) {
  auto& live = live_locals(current().id);
  Object& local = *live.back().object;
  live.pop();
  end_life(site, local, life);
  quarantine_local(local);
}

bool is_on_own_stack(Word address) {
  return layout::holds(layout::within(index(current().id), layout::stack), address);
}

/// The pass begins the block of a variable-length array with a local that holds the stack pointer.
bool begins_block(const Object& local) {
  return local.size == sizeof(Word) && is_on_own_stack(*pointer_to<Word>(local.address));
}

/// Those of the main thread stay, since the exit handlers run on it.
void end_thread_locals() {
  const Range range = thread_local_variables(current().thread_pointer);
  if (range.size == 0 || current().id == ThreadId::main) return;
  Object variables = {.address = range.address, .size = range.size, .origin = Origin::thread};
  in_library() = false;
  end_life(nullptr, variables, Life::ended);
  part<Objects>().ended_thread_locals[layout::region(index(current().id))] = variables;
}

/// By site. What is true of a site outlasts runs.
constinit WordMap<bool> is_tail_call;

bool is_inside_tail_call() {
  for (const abi::Frame* frame = __heddle_calls.frame; frame != nullptr; frame = frame->caller)
    if (is_tail_call.get(address_of(frame->site))) return true;
  return false;
}

}  // namespace

void note_tail_call(abi::Site site) { is_tail_call[address_of(site)] = true; }

void overflow_stack(abi::Site site) {
  if (current().stack_size > usual_stack_size)
    cut_run(site, GapKind::not_followed, {"a thread that has a large stack, and needs more than heddle's,"});
  if (is_inside_tail_call())
    cut_run(site, GapKind::not_followed,
            {"a chain of tail calls or coroutine transfers that is too long for heddle's stack"});
  fail(FindingKind::crash, site, "stack overflow");
}

void end_abandoned_locals(abi::Site site, Word stack_pointer) {
  if (!is_on_own_stack(stack_pointer)) return;
  const auto& live = live_locals(current().id);
  while (!live.empty() && is_on_own_stack(live.back().slot) && live.back().slot < stack_pointer)
    end_newest(site);
}

void* begin_local(abi::Site site, void* slot, Word size, Word alignment) {
  end_abandoned_locals(site, address_of(__builtin_frame_address(0)));
  if (size > layout::stack.size) overflow_stack(site);
  auto& live = live_locals(current().id);
  const Word total_size = size + (live.empty() ? 0 : live.back().total_size);
  // A compiler may find that it needs less, so this is no finding.
  if (total_size > current().stack_size) [[unlikely]]
    add_gap(site, GapKind::not_followed, {"a thread whose locals are larger than its stack"});
  Object* local = new_local(current().id, size, alignment, site_id(site));
  if (local == nullptr) cut_run(site, GapKind::local_limit);
  make_fresh(*local);
  live.push({local, address_of(slot), total_size});
  return pointer_to(local->address);
}

void enter_scope(Word local) {
  Object& object = *object_before(local);
  if (object.life == Life::alive) {
    log_birth(object.range());
    return;
  }
  object.life = Life::alive;
  make_fresh(object);
}

void* renew_local(Word local, Word alignment) {
  const auto newest_first = std::views::reverse(live_locals(current().id).view());
  const auto live =
      std::ranges::find(newest_first, local, [](const LiveLocal& each) { return each.object->address; });
  // A frame on a stack of the program's own may have left the list.
  if (live == newest_first.end() || live->object->life == Life::alive) {
    enter_scope(local);
    return pointer_to(local);
  }
  Object& old = *live->object;
  Object* fresh = new_local(current().id, old.size, alignment, old.site);
  if (fresh == nullptr) cut_run(site_switch(old.site), GapKind::local_limit);
  quarantine_local(old);
  make_fresh(*fresh);
  live->object = fresh;
  return pointer_to(fresh->address);
}

void* begin_coroutine_local(Word size, Word alignment) {
  const Object& local = allocate(size, alignment, Origin::local, /*zeroed=*/false);
  mark_undefined(local.range());
  return pointer_to(local.address);
}

void leave_scope(abi::Site site, Word local) { end_life(site, *object_before(local), Life::out_of_scope); }

void end_locals_from(abi::Site site, Word local) {
  auto& live = live_locals(current().id);
  Word count = live.size();
  while (count > 0 && live[count - 1].object->address != local) count--;
  if (count == 0) return;
  const Word older = count - 1;
  const Life life = begins_block(*live[older].object) ? Life::out_of_scope : Life::ended;
  // Frames on stacks of the program's own, as with `swapcontext`, do not nest. Their locals just live on.
  const auto nests = [](const LiveLocal& each) { return is_on_own_stack(each.slot); };
  if (!std::ranges::all_of(live.view().subspan(older), nests)) live.shrink_to(older);
  while (live.size() > older) end_newest(site, life);
}

void end_all_locals() {
  while (!live_locals(current().id).empty()) end_newest(nullptr);
  end_thread_locals();
}

}  // namespace heddle::rt::inline access
