#include "runtime/sync/barrier.hpp"

#include "runtime/base/interpose.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/setup.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr const char* noun = "barrier";

}  // namespace

int init_barrier(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes, unsigned parties) {
  return initialise_with(bytes_of(barrier), noun, {.parties = parties},
                         [&] { return HEDDLE_REAL(pthread_barrier_init)(barrier, attributes, parties); });
}

int wait_at_barrier(pthread_barrier_t* barrier) {
  SyncObject& object = sync_object_of(barrier);
  Effect effect = effect_on(object, EventKind::arrive, Mode::update);
  effect.acquires = {object.clock};
  effect.releases = {object.clock};
  perform(calling_site(), effect, [&](Operation& operation) {
    check_not_destroyed(object);
    const unsigned parties = attributes_of(barrier).parties;
    if (parties == 0) fail_on_misuse("this barrier is not initialised");
    operation.event().expected = parties;
    object.state = (object.state + 1) % parties;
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
  destroy(bytes_of(barrier), noun);
  return 0;
}

}  // namespace heddle::rt::inline sync
