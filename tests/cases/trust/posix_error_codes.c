// What POSIX and glibc answer to bad deadlines, to robust mutexes and to priority ceilings.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

static const struct timespec bad = {0, 1000000000}, negative = {-1, 0}, past = {0, 0};
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void bad_deadlines(void) {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  assert(pthread_mutex_clocklock(&mutex, CLOCK_BOOTTIME, &past) == EINVAL);
  assert(pthread_mutex_timedlock(&mutex, &bad) == 0);
  assert(pthread_mutex_timedlock(&mutex, &bad) == EINVAL);
  assert(pthread_mutex_timedlock(&mutex, &negative) == ETIMEDOUT);
  assert(pthread_cond_timedwait(&condition, &mutex, &bad) == EINVAL);
  assert(pthread_cond_clockwait(&condition, &mutex, CLOCK_BOOTTIME, &past) == EINVAL);
  pthread_mutex_unlock(&mutex);

  pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
  assert(pthread_rwlock_timedrdlock(&rwlock, &bad) == EINVAL);
  assert(pthread_rwlock_timedwrlock(&rwlock, &bad) == EINVAL);
  assert(pthread_rwlock_clockwrlock(&rwlock, CLOCK_BOOTTIME, &past) == EINVAL);

  sem_t semaphore;
  sem_init(&semaphore, 0, SEM_VALUE_MAX);
  assert(sem_timedwait(&semaphore, &bad) == -1 && errno == EINVAL);
  assert(sem_post(&semaphore) == -1 && errno == EOVERFLOW);

  int word = 0;
  struct timespec now;
  assert(syscall(SYS_futex, &word, FUTEX_WAIT, 0, &bad) == -1 && errno == EINVAL);
  assert(clock_gettime(100, &now) == -1 && errno == EINVAL);
  assert(clock_nanosleep(CLOCK_THREAD_CPUTIME_ID, 0, &past, NULL) == EINVAL);
  assert(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &negative, NULL) == EINVAL);
  assert(thrd_sleep(&bad, NULL) < -1);
}

static void *die_holding(void *mutex) {
  pthread_mutex_lock(mutex);
  return NULL;
}

static void robust_mutexes(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_t mutex;
  pthread_mutex_init(&mutex, &attributes);
  assert(pthread_mutex_unlock(&mutex) == EPERM);
  assert(pthread_cond_wait(&condition, &mutex) == EPERM);
  assert(pthread_mutex_consistent(&mutex) == EINVAL);
  for (int owner = 0; owner < 2; owner++) {
    pthread_t thread;
    pthread_create(&thread, NULL, die_holding, &mutex);
    pthread_join(thread, NULL);
  }
  assert(pthread_mutex_trylock(&mutex) == EOWNERDEAD);
  assert(pthread_mutex_unlock(&mutex) == 0);
  assert(pthread_mutex_lock(&mutex) == ENOTRECOVERABLE);
  assert(pthread_mutex_trylock(&mutex) == ENOTRECOVERABLE);
  assert(pthread_mutex_destroy(&mutex) == 0);
  pthread_mutex_init(&mutex, &attributes);
  assert(pthread_mutex_lock(&mutex) == 0);
  pthread_mutex_unlock(&mutex);
}

static void ceilings(void) {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  int ceiling = 0;
  assert(pthread_mutex_getprioceiling(&mutex, &ceiling) == EINVAL);
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_PROTECT);
  pthread_mutexattr_setprioceiling(&attributes, 10);
  pthread_mutex_init(&mutex, &attributes);
  assert(pthread_mutex_setprioceiling(&mutex, 1000, &ceiling) == EINVAL);
  assert(pthread_mutex_setprioceiling(&mutex, 20, &ceiling) == 0 && ceiling == 10);
  assert(pthread_mutex_getprioceiling(&mutex, &ceiling) == 0 && ceiling == 20);
}

static void recursive_mutexes(void) {
  pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  assert(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
  mtx_t c11_mutex;
  mtx_init(&c11_mutex, mtx_timed | mtx_recursive);
  assert(mtx_lock(&c11_mutex) == thrd_success && mtx_trylock(&c11_mutex) == thrd_success);
}

int main(void) {
  bad_deadlines();
  robust_mutexes();
  ceilings();
  recursive_mutexes();
  return 0;
}
