// graph --memory-model sc ran a class twice, with --spurious 0.
// program: 0 2 2 0 5 5 25 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 4 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 2 1 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 3 1 1 0 0 0 0 0 0 0 0 0 0 26 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 2 8 0 2 0 0 0 2 0 0 0 0 0 2 0 3 0 0 10 0 1 0 0 1 2 0 0 0 0 0 3 0 0 0 0 0 0 1 15 0 2 0 0 0 1 0 1 0 0 0 3 0 1 0 0
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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
static pthread_t handles[5];

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);
unsigned library_load(unsigned char *cells, unsigned cell);
void library_store(unsigned char *cells, unsigned cell, unsigned value);
unsigned library_fetch_add(unsigned char *cells, unsigned cell, unsigned value);
unsigned library_exchange_n(unsigned char *cells, unsigned cell, unsigned value);

static unsigned fold(unsigned bytes) { return (bytes + (bytes >> 8) * 2) & 3; }

static void *end(int thread, unsigned log) { printf("end %d %u\n", thread, log); return (void *)(size_t)log; }
static void leave(int thread, unsigned log) { printf("exit %d %u\n", thread, log); exit(0); }
static void fail(int thread, unsigned log) { printf("fail %d %u\n", thread, log); assert(0); }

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

static void *program0_thread4(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  free(heap);
  return end(4, log);
}

static void *program0_thread1(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  r0 = (__atomic_fetch_add(&heap->narrow[0], 2, __ATOMIC_SEQ_CST) & 3);
   {
    unsigned char *at = &heap->narrow[0], old;
    old = 0;
    int stored = __atomic_compare_exchange_n(at, &old, 3, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    r1 = (old & 3);
    if (stored) {
      NOTE(1);
    } else {
      NOTE(2);
    }
  }
  return end(1, log);
}

static void *program0_thread0(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  heap = calloc(1, sizeof *heap);
  pthread_create(&handles[1], NULL, program0_thread1, (void *)(size_t)0);
  pthread_create(&handles[4], NULL, program0_thread4, (void *)(size_t)0);
  pthread_create(&handles[2], NULL, program0_thread1, (void *)(size_t)0);
  pthread_create(&handles[3], NULL, program0_thread1, (void *)(size_t)0);
  log = join(handles[3], log);
  return end(0, log);
}

int main(int count, char **arguments) {
  static void *(*const programs[])(void *) = {program0_thread0, };
  programs[count > 1 ? atoi(arguments[1]) : 0](NULL);
  return 0;
}
