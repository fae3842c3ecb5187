#include "runtime/sync/barrier.hpp"

#include "runtime/base/interpose.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {

int init_barrier(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes, unsigned parties) {
  const int error = HEDDLE_REAL(pthread_barrier_init)(barrier, attributes, parties);
  if (error != 0) return error;
  SyncObject& object = sync_object_of(barrier);
  object.count = parties;
  object.state = 0;
  return 0;
}

int wait_at_barrier(pthread_barrier_t* barrier) {
  SyncObject& object = sync_object_of(barrier);
  Effect effect = effect_on(object, EventKind::arrive, Mode::update);
  effect.acquires = {object.clock};
  effect.releases = {object.clock};
  perform(calling_site(), effect, [&](Operation& operation) {
    if (object.count == 0) fail_on_misuse("this barrier is not initialised");
    operation.event().expected = object.count;
    object.state = (object.state + 1) % object.count;
  });
  if (object.state != 0) {
    waiter(current()).queue = &object;
    await_wake(object, for_ever);
    return 0;
  }

  clock_named(object.clock).clear();
  wake_all(object);
  return PTHREAD_BARRIER_SERIAL_THREAD;
}

int destroy_barrier(pthread_barrier_t* barrier) {
  SyncObject& object = sync_object_of(barrier);
  destroy(object);
  if (object.state != 0) fail_on_misuse("this barrier is destroyed while a thread waits at it");
  object.count = 0;
  return 0;
}

}  // namespace heddle::rt::inline sync
