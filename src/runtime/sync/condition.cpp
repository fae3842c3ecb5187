#include "runtime/sync/condition.hpp"

#include <dlfcn.h>

#include <cerrno>

#include "runtime/schedule/perform.hpp"
#include "runtime/sync/leaving.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/sync/setup.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr const char* noun = "condition variable";

/// Before glibc 2.36, `dlsym` would find the version for programs of 2002, which has no clocks.
int real_init(pthread_cond_t* condition, const pthread_condattr_t* attributes) {
  static decltype(&real_init) real;
  if (real == nullptr)
    real = reinterpret_cast<decltype(real)>(dlvsym(RTLD_NEXT, "pthread_cond_init", "GLIBC_2.3.2"));
  return real(condition, attributes);
}

}  // namespace

int init_condition(pthread_cond_t* condition, const pthread_condattr_t* attributes) {
  return initialise_with(bytes_of(condition), noun, read_attributes(attributes),
                         [&] { return real_init(condition, attributes); });
}

clockid_t clock_of(pthread_cond_t* condition) {
  sync_object_of(condition);
  return attributes_of(condition).clock;
}

int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  SyncObject& queue = sync_object_of(condition);
  if (!holds_mutex(mutex)) {
    if (checks_owner(mutex)) return EPERM;
    fail_on_misuse("this thread waits on a condition without holding the mutex");
  }
  // The request is looked at before the choice, which is a step of its own.
  cancellation_point();
  const bool is_spurious = choose_spurious(calling_site());
  perform(calling_site(), effect_on(queue, EventKind::wait, Mode::write));
  check_not_destroyed(queue);
  check_initialised(condition);
  if (must_cancel(current())) act_on_cancel();
  if (queue.waiters_mutex != address_of(mutex) && waiters_in(queue) > 0)
    fail_on_misuse("another thread waits on this condition variable with a different mutex");
  queue.waiters_mutex = address_of(mutex);

  WaitQueues::Waiter& self = waiter(current());
  self.queue = &queue;
  self.is_cancellable = true;
  enter(queue);
  unlock_mutex(mutex);
  const bool is_woken = await_wake(queue, is_spurious ? current_time() : deadline);
  leave(queue);
  const bool is_cancelled =
      is_woken && must_cancel(current()) && self.woken_by == cancellation_of(current()).requested_by;
  const int error = lock_mutex(mutex);
  if (is_cancelled) act_on_cancel();
  return error != 0 || is_woken || is_spurious ? error : ETIMEDOUT;
}

int wake_from_condition(pthread_cond_t* condition, unsigned count) {
  const SyncObject& queue = sync_object_of(condition);
  notify(queue, count, Space::sync_object);
  check_not_destroyed(queue);
  check_initialised(condition);
  return 0;
}

int destroy_condition(pthread_cond_t* condition) {
  destroy(bytes_of(condition), noun);
  return 0;
}

}  // namespace heddle::rt::inline sync
