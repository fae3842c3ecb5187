// <threads.h>. glibc's versions reach pthreads by internal names, past the runtime's.
#include <pthread.h>
#include <threads.h>

#include <bit>
#include <cerrno>

#include "runtime/base/interpose.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/threads/lifetime.hpp"
#include "runtime/threads/scheduler.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

int status(int error) {
  switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ETIMEDOUT: return thrd_timedout;
    case ENOMEM: return thrd_nomem;
    default: return thrd_error;
  }
}

pthread_mutex_t* posix(mtx_t* mutex) { return reinterpret_cast<pthread_mutex_t*>(mutex); }
pthread_cond_t* posix(cnd_t* condition) { return reinterpret_cast<pthread_cond_t*>(condition); }

}  // namespace

HEDDLE_EXPORT int thrd_create(thrd_t* handle, thrd_start_t routine, void* argument) {
  HEDDLE_ONLY_IN_RUN(thrd_create, handle, routine, argument);
  __heddle_calls.arguments[3] = argument_shadow(thrd_create, 2);
  __heddle_calls.callee = reinterpret_cast<const void*>(pthread_create);
  // The result is in the low half of the same register.
  return status(pthread_create(handle, nullptr, std::bit_cast<void* (*)(void*)>(routine), argument));
}

HEDDLE_EXPORT int thrd_join(thrd_t handle, int* result) {
  HEDDLE_ONLY_IN_RUN(thrd_join, handle, result);
  const int error = pthread_join(handle, nullptr);
  if (error == 0 && result != nullptr) {
    const Thread& ended = thread_behind(handle);
    store_expression(calling_site(), address_of(result),
                     operand(ended.result_shadow, address_of(ended.result), 32));
  }
  return status(error);
}

HEDDLE_EXPORT void thrd_exit(int result) { pthread_exit(pointer_to(result)); }
HEDDLE_EXPORT int thrd_detach(thrd_t handle) { return status(pthread_detach(handle)); }
HEDDLE_EXPORT void thrd_yield() { sched_yield(); }
HEDDLE_EXPORT int thrd_sleep(const timespec* duration, timespec* left) { return nanosleep(duration, left); }

HEDDLE_EXPORT int mtx_lock(mtx_t* mutex) { return status(pthread_mutex_lock(posix(mutex))); }
HEDDLE_EXPORT int mtx_trylock(mtx_t* mutex) { return status(pthread_mutex_trylock(posix(mutex))); }
HEDDLE_EXPORT int mtx_timedlock(mtx_t* mutex, const timespec* when) {
  return status(pthread_mutex_timedlock(posix(mutex), when));
}
HEDDLE_EXPORT int mtx_unlock(mtx_t* mutex) { return status(pthread_mutex_unlock(posix(mutex))); }
HEDDLE_EXPORT void mtx_destroy(mtx_t* mutex) { pthread_mutex_destroy(posix(mutex)); }

HEDDLE_EXPORT int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return status(pthread_cond_wait(posix(condition), posix(mutex)));
}
HEDDLE_EXPORT int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* when) {
  return status(pthread_cond_timedwait(posix(condition), posix(mutex), when));
}
HEDDLE_EXPORT int cnd_signal(cnd_t* condition) { return status(pthread_cond_signal(posix(condition))); }
HEDDLE_EXPORT int cnd_broadcast(cnd_t* condition) { return status(pthread_cond_broadcast(posix(condition))); }
HEDDLE_EXPORT void cnd_destroy(cnd_t* condition) { pthread_cond_destroy(posix(condition)); }

HEDDLE_EXPORT void call_once(once_flag* flag, void (*routine)()) {
  pthread_once(reinterpret_cast<pthread_once_t*>(flag), routine);
}
