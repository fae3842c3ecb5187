// dpor --preemptions 1 missed 'end 0 6', with --spurious 0.
// program: 1 0 2 0 4 4 25 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 26 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 6 0 0 0 0 0 1 0 1 0 0 0 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0 2 25 0 0 0 2 0 1 0 0 0 0 0 0 0 0 0 0 12 0 0 0 1 0 1 0 0 0 0 0 1 3 2 0 0 1 25 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 1 13 0 2 0 1 0 1 0 0 0 0 0 1 0 2 1 7 0 2 0 0 0 1 0 1 0 0 3 0 0 2 0 0 0
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SC __ATOMIC_SEQ_CST
#define NOTE(n) (log = log * 7 + (n))


typedef union { unsigned char narrow[4]; unsigned short wide[2]; } Region;
static volatile Region plain;
static Region atomic, *heap;
static pthread_mutex_t mutex[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_cond_t condition[2] = {PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static unsigned in0, in1;

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

static unsigned fold(unsigned bytes) { return (bytes + (bytes >> 8) * 2) & 3; }

static void *end(int thread, unsigned log) { printf("end %d %u\n", thread, log); return (void *)(size_t)log; }
static void leave(int thread, unsigned log) { printf("exit %d %u\n", thread, log); exit(0); }
static void fail(int thread, unsigned log) { printf("fail %d %u\n", thread, log); assert(0); }

static pthread_t spawn(void *(*routine)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, NULL);
  return thread;
}

static unsigned join(pthread_t thread, unsigned log) {
  void *other;
  pthread_join(thread, &other);
  return log * 1000003 + (size_t)other;
}

static unsigned note(unsigned log, unsigned value) {
  if (value == 0) return NOTE(3);
  if (value == 1) return NOTE(4);
  if (value == 2) return NOTE(5);
  return NOTE(6);
}

static struct timespec *soon(struct timespec *time) {
  clock_gettime(CLOCK_REALTIME, time);
  time->tv_sec += 100;
  return time;
}

static void *program0_thread3(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
   {
    unsigned char *at = &atomic.narrow[0], old;
    do old = 0; while (__atomic_exchange_n(at, 1, SC));
    __atomic_store_n(&atomic.narrow[1], in0, SC);
    __atomic_store_n(at, 0, SC);
  }
  return end(3, log);
}

static void *program0_thread2(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_t t3 = spawn(program0_thread3);
  return end(2, log);
}

static void *program0_thread1(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_t t2 = spawn(program0_thread2);
  while (!((__atomic_load_n(&atomic.narrow[0], SC) & 3) == ((in0 + 2) & 3))) {}
  return end(1, log);
}

static void *program0_thread0(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  in0 = heddle_range(0, 3);
  pthread_t t1 = spawn(program0_thread1);
  log = join(t1, log);
  r0 = (__atomic_load_n(&atomic.narrow[1], SC) & 3);
  log = note(log, r0);
  return end(0, log);
}

int main(int count, char **arguments) {
  static void *(*const programs[])(void *) = {program0_thread0, };
  programs[count > 1 ? atoi(arguments[1]) : 0](NULL);
  return 0;
}
