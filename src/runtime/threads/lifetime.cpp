#include "runtime/threads/lifetime.hpp"

#include <cerrno>
#include <utility>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/memory/locals.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/cancellation.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/keys.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constinit bool started_early = false;

/// A thread's end is a step only in programs that try to join, since nothing else can tell when it comes.
Range end_of(const Thread& thread) {
  return layout::pseudo_object(layout::Pseudo::thread_end, index(thread.id));
}

Event step_on_result(const Thread& thread, EventKind kind, Access access) {
  const Word name = layout::pseudo_object(layout::Pseudo::thread_result, index(thread.id)).address;
  return step_on_name({name, sizeof(Word)}, kind, access);
}

/// Under fresh reads a result is a shared variable, which holds null until its thread writes it.
void write_result() {
  if (!settings.semantics.fresh_reads || (current->result == nullptr && current->result_shadow == 0)) return;
  const NodeId value = operand(current->result_shadow, address_of(current->result), 64);
  Event& step = take_step(nullptr, step_on_result(*current, EventKind::write, Access::write));
  step.after = static_cast<Word>(value_of(value));
  step.stored = value;
}

NodeId read_result(const Thread& ended) {
  const NodeId value = operand(ended.result_shadow, address_of(ended.result), 64);
  if (!settings.semantics.fresh_reads) return value;
  Event& step = take_step(calling_site(), step_on_result(ended, EventKind::read, Access::read));
  step.before = step.after = static_cast<Word>(value_of(value));
  return step.symbol = new_shared_read(step, step.before, 64);
}

void finish() {
  __heddle_calls.frame = nullptr;
  current->cancel_disabled = true;
  run_thread_local_destructors();
  run_key_destructors();
  end_all_locals();
  abandon_robust_mutexes();
  write_result();
  if (is_watched_name(end_of(*current)))
    take_step(nullptr, step_on_name(end_of(*current), EventKind::write, Access::write));
  current->finished = true;
}

[[noreturn]] void run_thread() {
  record_chosen_step();
  run_until_thread_exit(
      [](void* /*unused*/) {
        prepare_call(reinterpret_cast<const void*>(current->routine), current->argument_shadow);
        void* result = current->routine(current->argument);
        current->result = result;
        current->result_shadow = __heddle_calls.results[0];
      },
      nullptr);
  finish();
  retire(*current);
  leave_for_good();
}

/// The C++ library's own does nothing but call the program.
bool is_library_routine(void* (*routine)(void*)) {
  const auto entry = reinterpret_cast<Word>(routine);
  if (peek(calling_site(), {entry - sizeof abi::function_mark, sizeof abi::function_mark}) ==
      abi::function_mark)
    return false;
  const LoadedFile* file = file_holding(entry);
  return file == nullptr || std::strstr(file->path, "/libstdc++.so") == nullptr;
}

void learn_from(const Thread& ended) {
  current->clock.join(ended.clock);
  current->time = std::max(current->time, ended.time);
}

Readiness poll_join(Thread& thread) {
  const Thread& target = *static_cast<Thread*>(thread.subject);
  if (is_interrupted_by_cancel(thread)) return Readiness::ready;
  thread.next.source = target.finished ? target.last_step : EventId::none;
  return target.finished ? Readiness::ready : Readiness::blocked;
}

Readiness poll_try_join(Thread& thread) {
  const Thread& target = *static_cast<Thread*>(thread.subject);
  poll_join(thread);
  thread.next.kind = target.finished ? EventKind::join : EventKind::read;
  thread.next.flags = target.finished ? Event::attempt : Event::attempt | Event::failed;
  return target.finished || thread.deadline == no_wait ? Readiness::ready : Readiness::reluctant;
}

void await_end(Thread& target) {
  Event step = step_on_name({}, EventKind::join, Access::none);
  step.other = target.id;
  take_step(calling_site(), step, poll_join, &target);
}

bool try_to_join(Thread& target, Time deadline) {
  if (!is_watched_name(end_of(target))) add_racing(end_of(target));
  Event step = step_on_name(end_of(target), EventKind::join, Access::read, Event::attempt);
  step.other = target.id;
  current->deadline = deadline;
  take_step(calling_site(), step, poll_try_join, &target);
  if (!target.finished) {
    journal_read({address_of(&target.finished), 1}, 0, 0);
    wait_until(deadline);
  }
  return target.finished;
}

void check_joinable(const Thread& target) {
  if (target.joined) fail(FindingKind::sync_misuse, calling_site(), "this thread has been joined already");
}

int join(pthread_t handle, void** result, Time deadline) {
  Thread& target = thread_behind(handle);
  if (&target == current) return EDEADLK;
  if (target.detached) return EINVAL;
  if (deadline != no_wait) cancellation_point();
  if (deadline == for_ever)
    await_end(target);
  else if (!try_to_join(target, deadline))
    return deadline == no_wait ? EBUSY : ETIMEDOUT;
  if (!target.finished) act_on_cancel();
  check_joinable(target);
  note_progress();
  learn_from(target);
  target.joined = true;
  if (target.id != ThreadId::main && !settings.semantics.fresh_reads) unjoined_threads--;
  if (result != nullptr) store_expression(calling_site(), address_of(result), read_result(target));
  return 0;
}

}  // namespace

bool run_until_thread_exit(void (*body)(void*), void* argument) {
  __pthread_unwind_buf_t unwinding;
  if (__sigsetjmp_cancel(unwinding.__cancel_jmp_buf, 0) != 0) return false;
  __pthread_register_cancel(&unwinding);
  body(argument);
  __pthread_unregister_cancel(&unwinding);
  return true;
}

void outlive_other_threads() {
  finish();
  // Parents before children, in an order that does not depend on the schedule.
  const auto await_children = [](const auto& self, const Thread& parent) -> void {
    for (std::uint16_t ordinal = 0; ordinal < parent.child_count; ordinal++) {
      Thread& child = child_of(parent, ordinal);
      await_end(child);
      learn_from(child);
      self(self, child);
    }
  };
  await_children(await_children, *current);
}

Thread& thread_behind(pthread_t handle) {
  Thread* thread = thread_named(layout::in_regions(handle) ? static_cast<ThreadId>(layout::region_of(handle))
                                                           : ThreadId::main);
  if (thread == nullptr || thread->thread_pointer != handle)
    fail(FindingKind::sync_misuse, calling_site(), "this handle names no thread");
  return *thread;
}

bool has_unscheduled_threads() { return started_early; }

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                                 void* argument) noexcept {
  if (mode == Mode::starting) started_early = true;
  HEDDLE_ONLY_IN_RUN(pthread_create, handle, attributes, routine, argument);
  const Shadow shadow = argument_shadow(pthread_create, 3);
  int detach_state = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) pthread_attr_getdetachstate(attributes, &detach_state);

  // glibc stores the handle before the thread starts, and programs rely on it.
  const ThreadId id = next_child_id();
  store_result(calling_site(), handle, static_cast<pthread_t>(host_for(id)));
  Event step = step_on_name({}, EventKind::create, Access::none);
  step.other = id;
  take_step(calling_site(), step);

  note_progress();
  Thread& child = add_child();
  prepare_context(child, run_thread);
  child.routine = routine;
  child.argument = argument;
  child.argument_shadow = shadow;
  child.detached = detach_state == PTHREAD_CREATE_DETACHED;
  child.time = current->time;
  child.signal_mask = current->signal_mask;
  child.site = calling_site();
  child.next = {.site = user_site(child.site), .source = current->last_step};
  child.waiting = true;
  unjoined_threads++;
  release_into(child.clock);
  if (is_library_routine(routine)) {
    add_gap(calling_site(), GapKind::thread_started_by_library);
    note_unseen_ordering_throughout(*current);
    note_unseen_ordering_throughout(child);
  }
  return 0;
}

HEDDLE_EXPORT int pthread_join(pthread_t handle, void** result) {
  HEDDLE_ONLY_IN_RUN(pthread_join, handle, result);
  return join(handle, result, for_ever);
}

HEDDLE_EXPORT int pthread_tryjoin_np(pthread_t handle, void** result) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_tryjoin_np, handle, result);
  return join(handle, result, no_wait);
}

HEDDLE_EXPORT int pthread_clockjoin_np(pthread_t handle, void** result, clockid_t clock,
                                       const timespec* when) {
  HEDDLE_ONLY_IN_RUN(pthread_clockjoin_np, handle, result, clock, when);
  return join(handle, result, when == nullptr ? for_ever : deadline_at(clock, when));
}

HEDDLE_EXPORT int pthread_timedjoin_np(pthread_t handle, void** result, const timespec* when) {
  return pthread_clockjoin_np(handle, result, CLOCK_REALTIME, when);
}

HEDDLE_EXPORT int pthread_detach(pthread_t handle) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_detach, handle);
  Thread& target = thread_behind(handle);
  check_joinable(target);
  return std::exchange(target.detached, true) ? EINVAL : 0;
}

HEDDLE_EXPORT void pthread_exit(void* result) {
  if (running()) {
    current->result = result;
    current->result_shadow = argument_shadow(pthread_exit, 0);
  }
  HEDDLE_REAL(pthread_exit)(result);
  __builtin_unreachable();
}

/// libc would write to a file of the host's, which may be gone.
HEDDLE_EXPORT int pthread_setname_np(pthread_t handle, const char* name) noexcept {
  HEDDLE_ONLY_IN_RUN(pthread_setname_np, handle, name);
  return std::strlen(name) > 15 ? ERANGE : 0;
}
