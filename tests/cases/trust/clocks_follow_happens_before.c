// No clock runs backwards along any edge of happens-before, and only work uses processor time.
// CASE: -DEDGE=by_join => verified
// CASE: -DEDGE=by_semaphore => verified
// CASE: -DEDGE=by_barrier => verified
// CASE: -DEDGE=by_once => verified
// CASE: -DEDGE=by_fences => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { by_join, by_semaphore, by_barrier, by_once, by_fences };

static const long second = 1000000000;
static sem_t semaphore;
static pthread_barrier_t barrier;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static atomic_int flag;
static long wall_stamp, processor_stamp;

static long now(clockid_t clock) {
  struct timespec time;
  assert(clock_gettime(clock, &time) == 0);
  return time.tv_sec * second + time.tv_nsec;
}

static void stamp(void) {
  sleep(3);
  while (now(CLOCK_THREAD_CPUTIME_ID) < second / 10000) continue;
  wall_stamp = now(CLOCK_MONOTONIC);
  processor_stamp = now(CLOCK_PROCESS_CPUTIME_ID);
}

static void *work(void *unused) {
  pthread_once(&once, stamp);
  if (EDGE == by_semaphore) sem_post(&semaphore);
  if (EDGE == by_barrier) pthread_barrier_wait(&barrier);
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&flag, 1, memory_order_relaxed);
  return unused;
}

int main(void) {
  sem_init(&semaphore, 0, 0);
  pthread_barrier_init(&barrier, NULL, 2);
  struct tms used;
  const clock_t start = times(&used);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  if (EDGE == by_join) pthread_join(thread, NULL);
  if (EDGE == by_semaphore) sem_wait(&semaphore);
  if (EDGE == by_barrier) pthread_barrier_wait(&barrier);
  if (EDGE == by_once) pthread_once(&once, stamp);
  while (EDGE == by_fences && !atomic_load_explicit(&flag, memory_order_relaxed)) continue;
  atomic_thread_fence(memory_order_acquire);

  assert(now(CLOCK_MONOTONIC) >= wall_stamp);
  assert(now(CLOCK_PROCESS_CPUTIME_ID) >= processor_stamp);
  assert(processor_stamp < second);
  clockid_t own;
  pthread_getcpuclockid(pthread_self(), &own);
  assert(now(own) < second);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  assert(usage.ru_utime.tv_sec == 0);
  assert(times(&used) - start >= 2 * sysconf(_SC_CLK_TCK));
  return 0;
}
