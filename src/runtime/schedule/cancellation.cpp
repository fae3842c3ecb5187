#include "runtime/schedule/cancellation.hpp"

#include <pthread.h>

#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

Range request_for(const Thread& thread) {
  return layout::pseudo_object(layout::Pseudo::cancellation, index(thread.id));
}

}  // namespace

void request_cancellation(const Thread& target, const Word* has_finished) {
  Cancellation& state = cancellation_of(target);
  ask_to_watch(request_for(target));
  const Effect effect = {.kind = EventKind::write,
                         .accesses = {bookkeeping(request_for(target), Mode::write)},
                         .conflicts_with_all = true,
                         .releases = {state.clock},
                         .is_progress = true};
  perform(calling_site(), effect, [&](Operation& operation) {
    if (*has_finished != 0) {
      operation.fail();
      return;
    }
    if (state.is_asynchronous) cut_run(calling_site(), GapKind::asynchronous_cancellation);
    part<Cancellations>().has_request = true;
    state.is_requested = 1;
    state.requested_by = scheduled(current()).last_step;
  });
}

void cancellation_point() {
  const Cancellation& state = cancellation_of(current());
  if (state.is_disabled) return;
  Use request = bookkeeping(request_for(current()), Mode::read, &state.is_requested);
  request.order = MemoryOrder::acquire;
  const Effect effect = {
      .kind = EventKind::read, .visibility = Visibility::if_watched, .accesses = {request}};
  perform(calling_site(), effect, [&](Operation& /*operation*/) {
    if (state.is_requested != 0) act_on_cancel();
  });
}

bool is_interrupted_by_cancel(Event& pending) {
  if (!part<Cancellations>().has_request) return false;
  const Thread& thread = *thread_named(pending.thread);
  if (!must_cancel(thread)) return false;
  pending.kind = EventKind::resume;
  pending.source = cancellation_of(thread).requested_by;
  return true;
}

void act_on_cancel() {
  Cancellation& state = cancellation_of(current());
  HEDDLE_CHECK(state.is_requested != 0);
  state.is_disabled = true;
  state.is_under_way = true;
  acquire_from(state.clock);
  HEDDLE_REAL(pthread_exit)(PTHREAD_CANCELED);
  __builtin_unreachable();
}

int set_cancel_state(int state, int* old) {
  if (state != PTHREAD_CANCEL_ENABLE && state != PTHREAD_CANCEL_DISABLE) return EINVAL;
  bool& is_disabled = cancellation_of(current()).is_disabled;
  if (old != nullptr) *old = is_disabled ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
  is_disabled = state == PTHREAD_CANCEL_DISABLE;
  return 0;
}

int set_cancel_type(int type, int* old) {
  if (type != PTHREAD_CANCEL_DEFERRED && type != PTHREAD_CANCEL_ASYNCHRONOUS) return EINVAL;
  if (type == PTHREAD_CANCEL_ASYNCHRONOUS) cancellation_point();
  bool& is_asynchronous = cancellation_of(current()).is_asynchronous;
  if (old != nullptr) *old = is_asynchronous ? PTHREAD_CANCEL_ASYNCHRONOUS : PTHREAD_CANCEL_DEFERRED;
  is_asynchronous = type == PTHREAD_CANCEL_ASYNCHRONOUS;
  return 0;
}

}  // namespace heddle::rt::inline schedule
