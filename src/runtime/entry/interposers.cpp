// Defines the functions that library.def interposes. Each has the type that its library declares.
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <threads.h>
#include <unistd.h>

#include <bit>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <tuple>

#include "runtime/access/plain.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/entry/program.hpp"
#include "runtime/entry/signal_calls.hpp"
#include "runtime/entry/thread_calls.hpp"
#include "runtime/entry/wrappers.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/kernel/host_names.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/settings.hpp"
#include "runtime/kernel/signals.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/cancellation.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/sync/barrier.hpp"
#include "runtime/sync/condition.hpp"
#include "runtime/sync/keys.hpp"
#include "runtime/sync/lifetime.hpp"
#include "runtime/sync/locks.hpp"
#include "runtime/sync/mutex.hpp"
#include "runtime/sync/once.hpp"
#include "runtime/sync/semaphore.hpp"
#include "runtime/sync/twins.hpp"

// No header of libc's declares these.
extern "C" {
int __cxa_guard_acquire(std::int64_t* guard);
void __cxa_guard_release(std::int64_t* guard);
void __cxa_guard_abort(std::int64_t* guard);
int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* library);
}

// glibc declares these from 2.36.
#if !__GLIBC_PREREQ(2, 36)
extern "C" {
std::uint32_t arc4random();
void arc4random_buf(void* buffer, std::size_t size);
std::uint32_t arc4random_uniform(std::uint32_t limit);
}
#endif

namespace heddle::rt::inline entry {
namespace {

// What rows need between a library's conventions and the models'.

/// For a function that fails with -1 and `errno`.
int through_errno(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

int c11_status(int error) {
  switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ETIMEDOUT: return thrd_timedout;
    case ENOMEM: return thrd_nomem;
    default: return thrd_error;
  }
}

// glibc's <threads.h> is pthreads under other names.
pthread_mutex_t* posix(mtx_t* mutex) { return reinterpret_cast<pthread_mutex_t*>(mutex); }
pthread_cond_t* posix(cnd_t* condition) { return reinterpret_cast<pthread_cond_t*>(condition); }
/// The result is in the low half of the same register.
Routine posix(thrd_start_t routine) { return std::bit_cast<Routine>(routine); }

/// A binary library may use the result of any call that it makes.
template <class Function>
bool may_use_result_of(Function* self) {
  const bool is_unused = is_called_by_program(self) && !result_is_used(calling_site());
  // A library that has called the program back may be the next to call.
  __heddle_calls.callee = nullptr;
  return !is_unused;
}

bool can_time_waits(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC; }

/// Calls `wait(arguments..., deadline)`, unless the deadline is a bad one.
template <class Wait, class... Arguments>
int timed(clockid_t clock, const timespec* when, Wait wait, Arguments... arguments) {
  if (!can_time_waits(clock)) return EINVAL;
  const Time deadline = deadline_at(clock, when);
  return deadline == malformed_deadline ? EINVAL : wait(arguments..., deadline);
}

/// The same, for a call that minds a malformed deadline only if it has to wait.
template <class Wait, class... Arguments>
int timed_if_blocked(clockid_t clock, const timespec* when, Wait wait, Arguments... arguments) {
  if (!can_time_waits(clock)) return EINVAL;
  const Time deadline = when == nullptr ? for_ever : deadline_at(clock, when);
  const int error = wait(arguments..., deadline);
  return error == ETIMEDOUT && deadline == malformed_deadline ? EINVAL : error;
}

int sleep_in_c11_thread(const timespec* duration, timespec* left) {
  constexpr int interrupted = -1;
  constexpr int failure = -2;
  const int error = sleep_on_clock(CLOCK_REALTIME, 0, duration, left);
  if (error == 0) return 0;
  return error == EINTR ? interrupted : failure;
}

int get_clock_of_thread(pthread_t handle, clockid_t* result) {
  store_result(result, processor_clock_of(thread_behind(handle)));
  return 0;
}

std::size_t get_random_bytes(void* buffer, std::size_t size) {
  store_randomly({address_of(buffer), size});
  return size;
}

int get_entropy(void* buffer, std::size_t size) {
  constexpr std::size_t most = 256;
  if (size > most) return EIO;
  get_random_bytes(buffer, size);
  return 0;
}

/// For a model that is about to look at the program's attributes.
template <class T>
const T* checked(const T* attributes) {
  if (attributes != nullptr && running() && !in_library()) access_buffer(bytes_of(attributes), Mode::read);
  return attributes;
}

/// For a model that gives back the setting that it replaces.
int exchange_setting(int (*set)(int, int*), int wanted, int* old) {
  int before = 0;
  const int error = set(wanted, &before);
  if (error == 0 && old != nullptr) store_result(old, before);
  return error;
}

void apply_attributes(Thread& child, const pthread_attr_t& attributes) {
  std::size_t stack_size = 0;
  pthread_attr_getstacksize(&attributes, &stack_size);
  child.stack_size = stack_size;
}

SignalSet mask_of_new_thread(const pthread_attr_t* attributes) {
  sigset_t mask;
  const bool has_own =
      attributes != nullptr && pthread_attr_getsigmask_np(attributes, &mask) != PTHREAD_ATTR_NO_SIGMASK_NP;
  return has_own ? mask.__val[0] : signals_of(current()).mask;
}

bool may_lose_id(const Thread& thread) {
  return lifetime_of(thread).is_joined || lifetime_of(thread).is_detached;
}

int start_thread(pthread_t* handle, const pthread_attr_t* attributes, Routine routine, Value argument) {
  if (checked(attributes) != nullptr && !has_valid_scheduling(*attributes)) return EINVAL;
  if (has_fault(calling_site(), Fault::no_thread)) return EAGAIN;
  if (std::ranges::any_of(threads_of_run(), may_lose_id)) add_assumption(AssumptionKind::no_thread_id_reused);
  const std::optional<ThreadSettings::OfThread> settings = settings_for_child(attributes);
  Thread& child = create_thread(handle, attributes, routine, argument);
  if (settings) inherit_settings(child, *settings);
  if (attributes != nullptr) apply_attributes(child, *attributes);
  inherit_signals(child, mask_of_new_thread(attributes));
  // A signal or a fork can tell any two threads apart.
  if (!any_signal_is_expected() && !forks_among_threads())
    find_twins(child, attributes, signals_of(child).mask);
  return 0;
}

int join_c11_thread(thrd_t handle, int* result) {
  const int error = join_thread(handle, nullptr, for_ever);
  if (error != 0 || result == nullptr) return error;
  const Thread& ended = thread_once_behind(handle);
  note_use_of_result(ended);
  store_expression(calling_site(), address_of(result),
                   lifetime_of(ended).result.expression(8 * sizeof *result));
  return 0;
}

template <class Result, class... Parameters>
std::tuple<Result*, Parameters...> signature_of(Result (*function)(Parameters...));

}  // namespace

#define HEDDLE_TYPE(symbol, position) std::tuple_element_t<position, decltype(signature_of(&::symbol))>

// HEDDLE_PARAMETERS(f, a, b) declares `a` and `b` with the types of f's parameters.
#define HEDDLE_PARAMETERS_0(f)
#define HEDDLE_PARAMETERS_1(f, a) [[maybe_unused]] HEDDLE_TYPE(f, 1) a
#define HEDDLE_PARAMETERS_2(f, a, b) HEDDLE_PARAMETERS_1(f, a), HEDDLE_TYPE(f, 2) b
#define HEDDLE_PARAMETERS_3(f, a, b, c) HEDDLE_PARAMETERS_2(f, a, b), HEDDLE_TYPE(f, 3) c
#define HEDDLE_PARAMETERS_4(f, a, b, c, d) HEDDLE_PARAMETERS_3(f, a, b, c), HEDDLE_TYPE(f, 4) d
#define HEDDLE_PARAMETERS_5(f, a, b, c, d, e) HEDDLE_PARAMETERS_4(f, a, b, c, d), HEDDLE_TYPE(f, 5) e
#define HEDDLE_PARAMETERS_6(f, a, b, c, d, e, g) HEDDLE_PARAMETERS_5(f, a, b, c, d, e), HEDDLE_TYPE(f, 6) g
#define HEDDLE_BY_COUNT(f, a, b, c, d, e, g, count, ...) HEDDLE_PARAMETERS_##count
#define HEDDLE_PARAMETERS(...) HEDDLE_BY_COUNT(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)
#define HEDDLE_AFTER_COMMA(...) __VA_OPT__(, ) __VA_ARGS__
#define HEDDLE_HEAD(symbol, parameters)                              \
  std::remove_pointer_t<HEDDLE_TYPE(symbol, 0)> interposed_##symbol( \
      HEDDLE_PARAMETERS(symbol HEDDLE_AFTER_COMMA parameters))

// The label gives the function the library's symbol. Outside a run, it is the library's function.
#define HEDDLE_INTERPOSED(symbol, parameters, model, ...)        \
  HEDDLE_EXPORT HEDDLE_HEAD(symbol, parameters) asm(#symbol);    \
  HEDDLE_HEAD(symbol, parameters) {                              \
    if (!running()) return HEDDLE_REAL(symbol) parameters;       \
    [[maybe_unused]] const auto shadow = [](unsigned position) { \
      return argument_shadow(interposed_##symbol, position);     \
    };                                                           \
    return model;                                                \
  }
#include "runtime/library.def"

// These have work to do before the first run too.

HEDDLE_EXPORT int pthread_mutex_init(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) noexcept {
  return init_mutex(mutex, checked(attributes));
}

HEDDLE_EXPORT int pthread_rwlock_init(pthread_rwlock_t* lock,
                                      const pthread_rwlockattr_t* attributes) noexcept {
  return init_rwlock(lock, checked(attributes));
}

HEDDLE_EXPORT int pthread_cond_init(pthread_cond_t* condition,
                                    const pthread_condattr_t* attributes) noexcept {
  return init_condition(condition, checked(attributes));
}

HEDDLE_EXPORT int pthread_barrier_init(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes,
                                       unsigned parties) noexcept {
  return init_barrier(barrier, checked(attributes), parties);
}

HEDDLE_EXPORT int mtx_init(mtx_t* mutex, int type) { return init_c11_mutex(mutex, type); }

HEDDLE_EXPORT int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, Routine routine,
                                 void* argument) noexcept {
  if (running())
    return start_thread(handle, attributes, routine,
                        {address_of(argument), argument_shadow(pthread_create, 3)});
  if (phase == Phase::starting) note_unscheduled_thread();
  return HEDDLE_REAL(pthread_create)(handle, attributes, routine, argument);
}

HEDDLE_EXPORT int pthread_key_create(pthread_key_t* key, Destructor destructor) noexcept {
  initialize();
  pthread_key_t made = 0;
  if (const int error = HEDDLE_REAL(pthread_key_create)(&made, destructor)) return error;
  if (phase != Phase::native) add_key(made, destructor);
  if (running() && !in_library())
    store_result(key, made);
  else
    *key = made;
  return 0;
}

HEDDLE_EXPORT int tss_create(tss_t* key, tss_dtor_t destructor) {
  return pthread_key_create(key, destructor) == 0 ? thrd_success : thrd_error;
}

/// The pass calls this in place of `rdtsc`.
HEDDLE_EXPORT std::uint64_t __heddle_cycle_count() {
  return running() ? count_cycles() : __builtin_ia32_rdtsc();
}

/// `std::random_device::operator()`, which would ask the processor.
HEDDLE_EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
  using Original = unsigned (*)(void*);
  if (!running()) return reinterpret_cast<Original>(dlsym(RTLD_NEXT, __func__))(device);
  return random_number();
}

}  // namespace heddle::rt::inline entry
