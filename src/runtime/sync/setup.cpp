#include "runtime/sync/setup.hpp"

#include "runtime/access/plain.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/memory/explanations.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/leaving.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

/// The value stays, since it may be a `Mark`.
void write_first_byte(const SyncObject& object) {
  // A binary library may order this by means that heddle cannot see.
  if (in_library()) return;
  const Range first = {object.address, 1};
  store(calling_site(), first, object.address, {peek(calling_site(), first)});
}

bool waits_for(const Thread& thread, const SyncObject& object) {
  if (waiter(thread).queue == &object) return true;
  const Scheduled& state = scheduled(thread);
  return state.is_waiting && state.condition.subject == &object && readiness(thread) == Readiness::blocked;
}

bool holds(const Thread& thread, const SyncObject& lock) {
  return lock.owner == thread.id || read_holds(lock, thread) > 0;
}

bool is_held(const SyncObject& lock) {
  return lock.owner != ThreadId::none || (lock.is_shareable && lock.state != 0);
}

bool is_from_new(const Object& block) {
  return block.origin == Origin::heap &&
         (block.allocator == Allocator::scalar_new || block.allocator == Allocator::array_new);
}

/// Whether a copy of its bytes would behave differently. Those of a semaphore hold its first count.
bool is_in_use(const SyncObject& object) {
  return object.mark != Mark::destroyed && object.state != object.first_count;
}

void check_nobody_waits(const SyncObject& object, const char* noun, const char* verb) {
  if (std::ranges::any_of(live_threads(), [&](const Thread* thread) { return waits_for(*thread, object); }))
    fail(FindingKind::sync_misuse, calling_site(), "this %s is %s while a thread waits on it", noun, verb);
}

}  // namespace

SyncObject& initialise(Range bytes, const char* noun) {
  SyncObject& object = sync_object_in(bytes);
  write_first_byte(object);
  // A lock that this thread, or one that has ended, left locked may be memory that is used anew.
  for (const Thread* thread : live_threads()) {
    if (thread != &current() && holds(*thread, object))
      fail(FindingKind::sync_misuse, calling_site(), "this %s is initialised while another thread holds it",
           noun);
  }
  check_nobody_waits(object, noun, "initialised");
  renew(object);
  clear_shadows(bytes);
  return object;
}

void find_deleted_held_locks() {
  for (const SyncObject* lock : part<SyncObjects>().all) {
    if (!is_held(*lock)) continue;
    const Object* block = object_meant_by(lock->address);
    if (block == nullptr || block->life == Life::alive || !is_from_new(*block)) continue;
    Failure& failure = report(FindingKind::sync_misuse, nullptr, "a mutex is deleted while it is locked");
    failure.site = block->ended_at;
    failure.thread = block->ended_by;
    failure.stack = explaining() ? add_stack(history_of(*block).release)
                                 : add_stack(site_switch(block->ended_at), nullptr);
    blame_object(failure, *block, {lock->address, 1});
    return;
  }
}

void check_unusual_start(Range bytes) {
  const Object* object = object_meant_by(bytes.address);
  // libc may have used these itself, before the first run.
  const bool is_older =
      object != nullptr ? object->origin == Origin::startup : file_holding(bytes.address) != nullptr;
  if (is_older || is_noted(bytes)) return;
  add_gap(calling_site(), GapKind::not_followed,
          {"a lock or condition variable that is not initialised, or is a copy of a held lock,"});
}

void check_nothing_in_use_moves(Range bytes) {
  for (const SyncObject* object : part<SyncObjects>().all)
    if (layout::holds(bytes, object->address) && is_in_use(*object))
      cut_run(calling_site(), GapKind::not_followed,
              {"a lock or semaphore that realloc moves while it is in use"});
}

void destroy(Range bytes, const char* noun) {
  SyncObject& object = sync_object_in(bytes);
  perform(calling_site(), effect_on(object, EventKind::write, Mode::destroy));
  write_first_byte(object);
  check_not_destroyed(object);
  if (is_held(object))
    fail(FindingKind::sync_misuse, calling_site(), "this %s is destroyed while it is locked", noun);
  check_nobody_waits(object, noun, "destroyed");
  await_leavers(object);
  object.noun = noun;
  set_mark(object, Mark::destroyed);
}

}  // namespace heddle::rt::inline sync
