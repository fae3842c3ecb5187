#include "runtime/sync/sync_object.hpp"

#include <climits>

#include "runtime/base/failures.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/x86_atomics.hpp"

namespace heddle::rt::inline sync {
namespace {

const SyncObject& subject_of(const Condition& condition) {
  return *static_cast<const SyncObject*>(condition.subject);
}

Readiness poll_blocking(const Condition& condition, Event& pending) {
  pending.kind = pending.intent;
  pending.source = EventId::none;
  pending.before = subject_of(condition).state;
  if (admits(pending.intent, pending.before)) return Readiness::ready;
  const bool is_interrupted = pending.intent == EventKind::take && is_interrupted_by_cancel(pending);
  return is_interrupted ? Readiness::ready : Readiness::blocked;
}

Readiness poll_attempt(const Condition& condition, Event& pending) {
  const SyncObject& object = subject_of(condition);
  pending.before = object.state;
  const bool succeeds = admits(pending.intent, pending.before);
  // Readers commute with each other, so a writer that they can turn away has to conflict with them.
  const bool writes = pending.intent != EventKind::lock_shared && (succeeds || object.is_shareable);
  pending.kind = succeeds ? pending.intent : EventKind::read;
  pending.access = writes ? Access::write : Access::read;
  pending.flags = succeeds ? Event::attempt : Event::attempt | Event::failed;
  return succeeds || condition.deadline == no_wait ? Readiness::ready : Readiness::by_time_out;
}

void explain_change(const SyncObject& object, EventKind kind) {
  if (kind == EventKind::lock || kind == EventKind::lock_shared) explain_lock(object.address);
  if (kind == EventKind::unlock || kind == EventKind::unlock_shared) explain_unlock(object.address);
}

void change_state(SyncObject& object, EventKind kind) {
  if (explaining()) [[unlikely]]
    explain_change(object, kind);
  switch (kind) {
    case EventKind::lock:
      object.state = held_exclusively;
      object.owner = current().id;
      break;
    case EventKind::unlock:
      object.state = 0;
      object.owner = ThreadId::none;
      break;
    case EventKind::lock_shared:
    case EventKind::give: object.state++; break;
    default: object.state--;
  }
}

void change_holds(const SyncObject& lock, EventKind kind) {
  HEDDLE_CHECK(lock.owner == current().id);
  perform(calling_site(), {.kind = kind,
                           .visibility = Visibility::never,
                           .accesses = {bookkeeping({lock.address, 1}, Mode::update)}});
}

Word key_of_holds(const SyncObject& lock, const Thread& thread) {
  return key_of(run_arena().number_of(&lock), index(thread.id));
}

std::uint8_t& first_byte_of(const SyncObject& object) { return *pointer_to(object.address); }

}  // namespace

SyncObject& sync_object_at(Word address) {
  SyncObject*& object = part<SyncObjects>().by_address[address];
  if (object != nullptr) return *object;
  object = &run_arena().copy(SyncObject{.address = address});
  part<SyncObjects>().all.push(object);
  return *object;
}

SyncObject& sync_object_in(Range bytes) {
  check_bounds(calling_site(), bytes, bytes.address, Access::write);
  SyncObject& object = sync_object_at(bytes.address);
  if (object.mark != Mark::none && first_byte_of(object) != index(object.mark)) renew(object);
  return object;
}

void renew(SyncObject& object) {
  if (object.owner != ThreadId::none) unlink_robust(object, *thread_named(object.owner));
  if (object.is_shareable && object.state != 0)
    for (const Thread& thread : threads_of_run()) set_read_holds(object, thread, 0);
  clock_named(object.clock).clear();
  clock_named(object.readers_clock).clear();
  object = {.address = object.address, .clock = object.clock, .readers_clock = object.readers_clock};
}

void set_mark(SyncObject& object, Mark mark) {
  object.mark = mark;
  object.first_byte = first_byte_of(object);
  first_byte_of(object) = index(mark);
}

void remove_mark(SyncObject& object) {
  object.mark = Mark::none;
  first_byte_of(object) = object.first_byte;
}

bool has_foreign_mark(const SyncObject& object) {
  return object.mark == Mark::none && first_byte_of(object) == index(Mark::in_use);
}

void fail_on_destroyed(const SyncObject& object) {
  fail(FindingKind::sync_misuse, calling_site(), "this %s has been destroyed", object.noun);
}

void assume_newest_state(const SyncObject& object) {
  if (semantics().memory_model != MemoryModel::c11 || !part<CellSteps>().has_weak_order) return;
  const Clock& now = current_clock();
  if (!now.covers(clock_named(object.clock)) || !now.covers(clock_named(object.readers_clock)))
    add_assumption(AssumptionKind::locks_are_never_stale);
}

WaitEnd acquire_unless_interrupted(SyncObject& object, EventKind kind, Time deadline) {
  const bool blocks = deadline == for_ever;
  Effect effect = effect_on(object, kind, kind == EventKind::lock_shared ? Mode::share : Mode::update);
  effect.is_attempt = !blocks;
  effect.enabled_when = {blocks ? poll_blocking : poll_attempt, &object, deadline, &object.owner};
  effect.is_cancellation_point = kind == EventKind::take && deadline != no_wait;
  if (kind == EventKind::lock)
    effect.acquires = {object.clock, object.readers_clock};
  else
    effect.acquires = {object.clock};

  const Interruptible interruptible = effect.is_cancellation_point ? Interruptible::yes : Interruptible::no;
  return perform_wait(calling_site(), effect, interruptible, [&](Operation& operation) {
    if (admits(kind, object.state)) {
      if (!blocks) assume_newest_state(object);
      note_locked_instruction();
      change_state(object, kind);
    } else if (blocks) {
      act_on_cancel();
    } else {
      operation.fail();
    }
  });
}

bool release(SyncObject& object, EventKind kind) {
  const bool is_reader = kind == EventKind::unlock_shared;
  Effect effect = effect_on(object, kind, is_reader ? Mode::share : Mode::update);
  effect.releases = {is_reader ? object.readers_clock : object.clock};
  return perform(calling_site(), effect, [&](Operation& operation) {
    if (kind == EventKind::give && object.state == SEM_VALUE_MAX)
      operation.fail();
    else
      change_state(object, kind);
  });
}

void add_hold(SyncObject& lock) {
  change_holds(lock, EventKind::lock);
  lock.count++;
}

void drop_hold(SyncObject& lock) {
  change_holds(lock, EventKind::unlock);
  lock.count--;
}

std::uint32_t read_holds(const SyncObject& lock, const Thread& thread) {
  return part<SyncObjects>().read_holds.get(key_of_holds(lock, thread));
}

void set_read_holds(const SyncObject& lock, const Thread& thread, std::uint32_t count) {
  part<SyncObjects>().read_holds[key_of_holds(lock, thread)] = count;
}

void unlink_robust(const SyncObject& lock, const Thread& thread) {
  SyncObject** link = &held_locks(thread).robust_locks;
  while (*link != nullptr && *link != &lock) link = &(*link)->next_robust;
  if (*link != nullptr) *link = lock.next_robust;
}

void fail_on_misuse(const char* message) { fail(FindingKind::sync_misuse, calling_site(), "%s", message); }

}  // namespace heddle::rt::inline sync
