#include "runtime/entry/signal_calls.hpp"

#include <bit>
#include <cerrno>
#include <ctime>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/entry/system_calls.hpp"
#include "runtime/kernel/timer_calls.hpp"
#include "runtime/sync/lifetime.hpp"
#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline entry {
namespace {

/// As in glibc, the thread is detached and blocks every signal.
void start_notification(const Notification& notification, Value value) {
  pthread_t handle = 0;
  // The argument is in the same register, and nothing looks at the result.
  const auto routine = std::bit_cast<Routine>(notification.function);
  Thread& thread = create_thread(&handle, nullptr, routine, value);
  lifetime_of(thread).is_detached = true;
  thread.stack_size = notification.stack_size;
  inherit_signals(thread, all_signals);
}

int through_errno(long result) {
  if (result >= 0) return 0;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace

int kill_thread(pthread_t handle, int signal, int code, Value value) {
  if (signal == 0) {
    thread_behind(handle);
    return 0;
  }
  const Thread& target = thread_once_behind(handle);
  if (lifetime_of(target).is_joined) fail_on_misuse("this thread has been joined already");
  const long result = send_signal(target, signal, code, value);
  if (result == 0 && lifetime_of(target).is_detached && signals_of(target).has_exited)
    fail_on_misuse("this thread was detached and has ended");
  return static_cast<int>(-result);
}

int queue_to_process(pid_t process, int signal, Value value) {
  return through_errno(send_to_process(process, {.number = signal, .code = SI_QUEUE, .value = value}));
}

int wait_for_signal_number(int (*wrapper)(const sigset_t*, int*), const sigset_t* set, int* number) {
  const Caller by = {.is_program = is_called_by_program(wrapper), .is_wrapper = true};
  long result = -EINTR;
  while (result == -EINTR) result = model_call_by(by, {SYS_rt_sigtimedwait, {address_of(set)}});
  store_result(number, static_cast<int>(result));
  return 0;
}

/// glibc would start a thread of its own for `SIGEV_THREAD`. The other calls take any id as the kernel's.
HEDDLE_EXPORT int timer_create(clockid_t clock, sigevent* event, timer_t* timer) noexcept {
  if (!running()) {
    // Before glibc 2.36, `dlsym` would find a version whose ids are smaller.
    const auto real = reinterpret_cast<decltype(&timer_create)>(dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.3"));
    return real(clock, event, timer);
  }
  const Caller outer = set_caller({.is_program = is_called_by_program(timer_create), .is_wrapper = true});
  const long id = create_timer(clock, event, start_notification);
  if (id >= 0) give_result(address_of(timer), id);
  set_caller(outer);
  return through_errno(id);
}

}  // namespace heddle::rt::inline entry
