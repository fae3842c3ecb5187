#include "runtime/sync/lifetime.hpp"

#include <cerrno>

#include "runtime/access/locals.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/schedule/twin_joins.hpp"
#include "runtime/sync/keys.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/sync/twins.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

/// A thread's end is a step only in programs that try to join, since nothing else can tell when it comes.
Range end_of(const Thread& thread) {
  return layout::pseudo_object(layout::Pseudo::thread_end, index(thread.id));
}

/// Under fresh reads a result is a shared variable, which holds null until its thread writes it.
Effect access_to_result(const Thread& thread, EventKind kind, Mode mode) {
  const Word name = layout::pseudo_object(layout::Pseudo::thread_result, index(thread.id)).address;
  return {.kind = kind, .accesses = {bookkeeping({name, sizeof(Word)}, mode)}};
}

void write_result() {
  const Value result = lifetime_of(current()).result;
  if (!semantics().fresh_reads || result == Value{}) return;
  const NodeId value = result.expression(word_width);
  perform(nullptr, access_to_result(current(), EventKind::write, Mode::write), [&](Operation& operation) {
    operation.event().after = word_of(value);
    operation.event().stored = value;
  });
}

NodeId read_result(const Thread& ended) {
  note_use_of_result(ended);
  NodeId value = lifetime_of(ended).result.expression(word_width);
  if (!semantics().fresh_reads) return value;
  perform(calling_site(), access_to_result(ended, EventKind::read, Mode::read), [&](Operation& operation) {
    Event& step = operation.event();
    step.before = word_of(value);
    step.after = step.before;
    step.symbol = new_shared_read(step, step.before, word_width);
    value = step.symbol;
  });
  return value;
}

void finish() {
  Cancellation& cancellation = cancellation_of(current());
  if (cancellation.is_under_way) lifetime_of(current()).result = {address_of(PTHREAD_CANCELED)};
  cancellation.is_disabled = true;
  __heddle_calls.frame = nullptr;
  run_thread_local_destructors();
  run_key_destructors();
  end_all_locals();
  refuse_signals();
  abandon_robust_mutexes();
  write_result();
  note_result_of_twin();
  perform(nullptr, {.kind = EventKind::write,
                    .visibility = Visibility::if_watched,
                    .accesses = {bookkeeping(end_of(current()), Mode::write)}});
  lifetime_of(current()).has_finished = 1;
}

void call_routine(void* /*unused*/) {
  Lifetime& self = lifetime_of(current());
  prepare_call(reinterpret_cast<const void*>(self.routine), self.argument.shadow);
  const void* result = self.routine(pointer_to(self.argument.word()));
  self.result = {address_of(result), __heddle_calls.results[0]};
}

[[noreturn]] void run_thread() {
  record_first_step();
  run_until_thread_exit(call_routine, nullptr);
  finish();
  retire(current());
  leave_for_good();
}

const Thread& target_of(const Condition& condition) { return *static_cast<const Thread*>(condition.subject); }
bool has_finished(const Thread& thread) { return lifetime_of(thread).has_finished != 0; }

Readiness poll_join(const Condition& condition, Event& pending) {
  const Thread& target = target_of(condition);
  if (is_interrupted_by_cancel(pending)) return Readiness::ready;
  pending.source = has_finished(target) ? scheduled(target).last_step : EventId::none;
  return has_finished(target) ? Readiness::ready : Readiness::blocked;
}

Readiness poll_try_join(const Condition& condition, Event& pending) {
  poll_join(condition, pending);
  const bool succeeds = has_finished(target_of(condition));
  pending.kind = succeeds ? EventKind::join : EventKind::read;
  pending.flags = succeeds ? Event::attempt : Event::attempt | Event::failed;
  return succeeds || condition.deadline == no_wait ? Readiness::ready : Readiness::by_time_out;
}

/// Returns false if the deadline came first.
bool await_end(const Thread& target, Time deadline) {
  Effect effect = {.kind = EventKind::join,
                   .enabled_when = {poll_join, &target, deadline},
                   .is_cancellation_point = deadline != no_wait,
                   .acquires = {id_of(clocks_of(target).own)},
                   .other = target.id};
  if (deadline != for_ever) {
    ask_to_watch(end_of(target));
    effect.accesses = {bookkeeping(end_of(target), Mode::read, &lifetime_of(target).has_finished)};
    effect.is_attempt = true;
    effect.enabled_when.poll = poll_try_join;
  }
  return perform(calling_site(), effect, [&](Operation& operation) {
    if (has_finished(target)) return;
    if (deadline == for_ever) act_on_cancel();
    operation.fail();
  });
}

/// Parents before children, in an order that does not depend on the schedule.
void await_descendants(const Thread& parent) {
  for (std::uint16_t ordinal = 0; ordinal < parent.child_count; ordinal++) {
    const Thread& child = child_of(parent, ordinal);
    if (!child.is_helper()) await_end(child, for_ever);
    await_descendants(child);
  }
}

/// A detached thread may have ended, and its handle may name another by now.
void check_joinable(const Thread& thread) {
  if (lifetime_of(thread).is_joined) fail_on_misuse("this thread has been joined already");
  if (lifetime_of(thread).is_detached) fail_on_misuse("this thread has been detached already");
}

/// A handle lives until its thread is joined, or is both detached and finished.
void check_handle_lives(const Thread& thread) {
  if (&thread == &current()) return;
  if (lifetime_of(thread).is_joined) fail_on_misuse("this thread has been joined already");
  if (lifetime_of(thread).is_detached && has_finished(thread))
    fail_on_misuse("this thread was detached and has ended");
}

bool is_being_joined(const Thread& target) {
  return std::ranges::any_of(live_threads(), [&](const Thread* thread) {
    const Scheduled& state = scheduled(*thread);
    // After `pthread_exit`, the main thread waits for detached threads too.
    return !has_finished(*thread) && state.is_waiting && state.next.intent == EventKind::join &&
           state.next.other == target.id && readiness(*thread) == Readiness::blocked;
  });
}

}  // namespace

RoutineOrigin origin_of(Routine routine) {
  const auto entry = reinterpret_cast<Word>(routine);
  if (peek(calling_site(), {entry - sizeof abi::function_mark, sizeof abi::function_mark}) ==
      abi::function_mark)
    return RoutineOrigin::program;
  const LoadedFile* file = file_holding(entry);
  const bool is_in_cpp_library = file != nullptr && std::strstr(file->path, "/libstdc++.so") != nullptr;
  return is_in_cpp_library ? RoutineOrigin::cpp_library : RoutineOrigin::other_library;
}

Thread& create_thread(pthread_t* handle, const pthread_attr_t* attributes, Routine routine, Value argument) {
  int detach_state = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) pthread_attr_getdetachstate(attributes, &detach_state);
  // glibc stores the handle before the thread starts, and programs rely on it.
  const ThreadId id = next_child_id();
  store_result(handle, static_cast<pthread_t>(host_for(id)));
  perform(calling_site(), {.kind = EventKind::create, .is_progress = true, .other = id});

  Thread& child = add_child();
  start_clock(child);
  prepare_context(child, run_thread);
  schedule_start(child, calling_site());
  lifetime_of(child) = {
      .routine = routine, .argument = argument, .is_detached = detach_state == PTHREAD_CREATE_DETACHED};
  release_into(id_of(clocks_of(child).own));
  if (origin_of(routine) == RoutineOrigin::other_library) {
    add_gap(calling_site(), GapKind::thread_started_by_library);
    note_unseen_ordering_throughout(current());
    note_unseen_ordering_throughout(child);
  }
  return child;
}

int join_thread(pthread_t handle, void** result, Time deadline) {
  const Thread& target = thread_once_behind(handle);
  if (&target == &current()) {
    reveal_identity(target);
    return EDEADLK;
  }
  check_joinable(target);
  if (deadline == for_ever)
    before_join(target);
  else
    reveal_identity(target);
  const bool has_ended = await_end(target, deadline);
  check_joinable(target);
  if (!has_ended) return deadline == no_wait ? EBUSY : ETIMEDOUT;
  note_progress();
  lifetime_of(target).is_joined = true;
  note_joined(target);
  after_join(target);
  if (result != nullptr) store_expression(calling_site(), address_of(result), read_result(target));
  return 0;
}

void await_thread(pthread_t handle) {
  await_end(thread_once_behind(handle), for_ever);
  note_progress();
}

int detach_thread(pthread_t handle) {
  const Thread& target = thread_once_behind(handle);
  // A join that waits is a misuse in either order. One that gives up is so only if it comes later.
  perform(calling_site(), {.kind = EventKind::write,
                           .visibility = Visibility::if_watched,
                           .accesses = {bookkeeping(end_of(target), Mode::write)},
                           .is_progress = true});
  check_joinable(target);
  if (is_being_joined(target)) fail_on_misuse("this thread is detached while another waits to join it");
  lifetime_of(target).is_detached = true;
  return 0;
}

int cancel_thread(pthread_t handle) {
  const Thread& target = thread_once_behind(handle);
  reveal_identity(target);
  request_cancellation(target, &lifetime_of(target).has_finished);
  check_handle_lives(target);
  if (must_cancel(target) && waiter(target).queue != nullptr && waiter(target).is_cancellable) wake(target);
  return 0;
}

void exit_thread(Value result) {
  lifetime_of(current()).result = result;
  HEDDLE_REAL(pthread_exit)(pointer_to(result.word()));
  __builtin_unreachable();
}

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
  await_descendants(current());
}

Thread& thread_once_behind(pthread_t handle) {
  const ThreadId id =
      layout::in_regions(handle) ? static_cast<ThreadId>(layout::region_of(handle)) : ThreadId::main;
  Thread* thread = thread_named(id);
  if (thread == nullptr || thread->thread_pointer != handle) fail_on_misuse("this handle names no thread");
  return *thread;
}

Thread& thread_behind(pthread_t handle) {
  Thread& thread = thread_once_behind(handle);
  reveal_identity(thread);
  // Any step of another thread may be the one that ends the handle's lifetime.
  if (&thread != &current()) perform(calling_site(), {.conflicts_with_all = true});
  check_handle_lives(thread);
  return thread;
}

}  // namespace heddle::rt::inline sync
