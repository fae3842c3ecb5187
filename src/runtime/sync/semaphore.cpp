#include "runtime/sync/semaphore.hpp"

#include <cerrno>
#include <climits>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline sync {
namespace {

/// A semaphore that was set up before the run has its count in libc's layout.
SyncObject& counter_of(sem_t* semaphore) {
  SyncObject& counter = sync_object_of(semaphore);
  if (!counter.is_initialised) {
    int count = 0;
    HEDDLE_REAL(sem_getvalue)(semaphore, &count);
    counter.state = std::max(count, 0);
    counter.is_initialised = true;
  }
  return counter;
}

}  // namespace

int init_semaphore(sem_t* semaphore, unsigned count) {
  if (count > SEM_VALUE_MAX) return EINVAL;
  SyncObject& counter = sync_object_of(semaphore);
  perform(calling_site(), effect_on(counter, EventKind::write, Mode::initialise),
          [&](Operation& /*operation*/) {
            counter.state = count;
            counter.is_initialised = true;
          });
  return 0;
}

int take_semaphore(sem_t* semaphore, Time deadline) {
  if (acquire(counter_of(semaphore), EventKind::take, deadline)) return 0;
  return deadline == no_wait ? EAGAIN : ETIMEDOUT;
}

int give_semaphore(sem_t* semaphore) {
  release(counter_of(semaphore), EventKind::give);
  return 0;
}

int read_semaphore(sem_t* semaphore, int* count) {
  const SyncObject& counter = counter_of(semaphore);
  perform(calling_site(), effect_on(counter, EventKind::read, Mode::read));
  store_result(count, static_cast<int>(counter.state));
  return 0;
}

}  // namespace heddle::rt::inline sync
