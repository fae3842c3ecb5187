#include "runtime/sync/semaphore.hpp"

#include <cerrno>
#include <climits>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/setup.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr const char* noun = "semaphore";

void start_at(SyncObject& counter, std::uint32_t count) {
  counter.state = count;
  counter.first_count = count;
  counter.is_initialised = true;
}

/// A semaphore that was set up before the run has its count in libc's layout.
SyncObject& counter_of(sem_t* semaphore) {
  SyncObject& counter = sync_object_of(semaphore);
  if (!counter.is_initialised) {
    if (has_foreign_mark(counter))
      cut_run(calling_site(), GapKind::not_followed, {"a copy of a semaphore that is in use"});
    int count = 0;
    HEDDLE_REAL(sem_getvalue)(semaphore, &count);
    // No `sem_init` leaves such a count, but the bytes of new memory do.
    if (count < 0) cut_run(calling_site(), GapKind::not_followed, {"a semaphore that is not initialised"});
    start_at(counter, count);
  }
  return counter;
}

/// The semaphore has a mark while its bytes do not hold its count.
void update_mark(SyncObject& counter) {
  const bool has_changed = counter.state != counter.first_count;
  if (has_changed && counter.mark == Mark::none) set_mark(counter, Mark::in_use);
  if (!has_changed && counter.mark == Mark::in_use) remove_mark(counter);
}

}  // namespace

int init_semaphore(sem_t* semaphore, int is_shared, unsigned count) {
  if (count > SEM_VALUE_MAX) return EINVAL;
  SyncObject& counter = initialise(bytes_of(semaphore), noun);
  HEDDLE_REAL(sem_init)(semaphore, is_shared, count);
  perform(calling_site(), effect_on(counter, EventKind::write, Mode::initialise),
          [&](Operation& /*operation*/) { start_at(counter, count); });
  return 0;
}

int destroy_semaphore(sem_t* semaphore) {
  destroy(bytes_of(semaphore), noun);
  return 0;
}

int take_semaphore(sem_t* semaphore, Time deadline) {
  SyncObject& counter = counter_of(semaphore);
  // Only a wait that blocks is interrupted.
  const bool is_interrupted = deadline != no_wait && has_interruption_fault(calling_site());
  const Time end_of_wait = is_interrupted ? current_time() : deadline;
  WaitEnd end = WaitEnd::interrupted;
  while ((end = acquire_unless_interrupted(counter, EventKind::take, end_of_wait)) == WaitEnd::interrupted)
    if (!restarts_after_signal(calling_site(), restart_of_wait(deadline))) return EINTR;
  check_not_destroyed(counter);
  update_mark(counter);
  if (end == WaitEnd::succeeded) return 0;
  if (is_interrupted) return EINTR;
  return deadline == no_wait ? EAGAIN : ETIMEDOUT;
}

int give_semaphore(sem_t* semaphore) {
  SyncObject& counter = counter_of(semaphore);
  const bool is_given = release(counter, EventKind::give);
  check_not_destroyed(counter);
  update_mark(counter);
  return is_given ? 0 : EOVERFLOW;
}

int read_semaphore(sem_t* semaphore, int* count) {
  const SyncObject& counter = counter_of(semaphore);
  perform(calling_site(), effect_on(counter, EventKind::read, Mode::read));
  check_not_destroyed(counter);
  assume_newest_state(counter);
  store_result(count, static_cast<int>(counter.state));
  return 0;
}

}  // namespace heddle::rt::inline sync
