#include "runtime/threads/cancellation.hpp"

#include <cerrno>
#include <utility>

#include "runtime/base/interpose.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/lifetime.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

Range request_for(const Thread& thread) {
  return layout::pseudo_object(layout::Pseudo::cancellation, index(thread.id));
}

}  // namespace

void cancellation_point() {
  if (current->cancel_disabled) return;
  if (channel->test.watched.size != 0 && is_watched_name(request_for(*current)))
    take_step(calling_site(), step_on_name(request_for(*current), EventKind::read, Access::read));
  if (current->cancel_requested) act_on_cancel();
  journal_read({address_of(&current->cancel_requested), 1}, 0, 0);
}

bool is_interrupted_by_cancel(Thread& thread) {
  if (!must_cancel(thread)) return false;
  thread.next.kind = EventKind::resume;
  thread.next.source = thread.cancelled_by;
  return true;
}

void act_on_cancel() {
  current->cancel_disabled = true;
  acquire_from(point_at(request_for(*current).address).clock);
  pthread_exit(PTHREAD_CANCELED);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT int pthread_cancel(pthread_t handle) {
  HEDDLE_ONLY_IN_RUN(pthread_cancel, handle);
  Thread& target = thread_behind(handle);
  const Range request = request_for(target);
  if (!is_watched_name(request)) add_racing(request);
  take_step(calling_site(), step_on_name(request, EventKind::write, Access::everything));
  note_progress();
  if (target.finished) return 0;
  if (target.cancel_asynchronous) cut_run(calling_site(), GapKind::asynchronous_cancellation);
  target.cancel_requested = true;
  target.cancelled_by = current->last_step;
  release_into(point_at(request.address).clock);
  if (target.queue != nullptr && target.wait_is_cancellable && !target.cancel_disabled) wake(target);
  return 0;
}

HEDDLE_EXPORT void pthread_testcancel() {
  HEDDLE_ONLY_IN_RUN(pthread_testcancel);
  cancellation_point();
}

HEDDLE_EXPORT int pthread_setcancelstate(int state, int* old) {
  HEDDLE_ONLY_IN_RUN(pthread_setcancelstate, state, old);
  if (state != PTHREAD_CANCEL_ENABLE && state != PTHREAD_CANCEL_DISABLE) return EINVAL;
  const bool was_disabled = std::exchange(current->cancel_disabled, state == PTHREAD_CANCEL_DISABLE);
  if (old != nullptr) *old = was_disabled ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
  return 0;
}

HEDDLE_EXPORT int pthread_setcanceltype(int type, int* old) {
  HEDDLE_ONLY_IN_RUN(pthread_setcanceltype, type, old);
  if (type != PTHREAD_CANCEL_DEFERRED && type != PTHREAD_CANCEL_ASYNCHRONOUS) return EINVAL;
  if (type == PTHREAD_CANCEL_ASYNCHRONOUS) cancellation_point();
  const bool was_asynchronous =
      std::exchange(current->cancel_asynchronous, type == PTHREAD_CANCEL_ASYNCHRONOUS);
  if (old != nullptr) *old = was_asynchronous ? PTHREAD_CANCEL_ASYNCHRONOUS : PTHREAD_CANCEL_DEFERRED;
  return 0;
}
