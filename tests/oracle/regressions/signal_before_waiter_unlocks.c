// graph --memory-model sc made up 'end 2 16', with --spurious 0.
// program: 0 0 2 0 4 4 25 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 26 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 2 0 1 0 0 0 0 0 0 0 0 0 0 1 16 0 0 0 0 0 1 0 0 0 0 0 0 0 0 1 20 0 1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 3 16 1 2 0 0 0 1 0 0 0 0 0 3 0 0 0 0 16 0 0 0 0 0 1 0 0 0 0 0 3 0 0 0 0 16 2 2 0 0 0 1 0 1 0 0 0 0 0 2 0 0 1 21 0 0 0 0 0 1 0 1 0 0 0 0 0 2 0 0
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

static void *program0_thread3(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_cond_signal(&condition[0]);
  return end(3, log);
}

static void *program0_thread2(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  if (pthread_mutex_trylock(&mutex[0]) == 0) {
    NOTE(1);
    pthread_mutex_unlock(&mutex[0]);
  } else {
    NOTE(2);
  }
  pthread_mutex_lock(&mutex[0]);
  pthread_mutex_unlock(&mutex[0]);
  if (pthread_mutex_timedlock(&mutex[0], soon(&(struct timespec){0})) == 0) {
    NOTE(1);
    pthread_mutex_unlock(&mutex[0]);
  } else {
    NOTE(2);
  }
  return end(2, log);
}

static void *program0_thread1(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_mutex_lock(&mutex[0]);
  while (!((__atomic_load_n(&atomic.narrow[0], __ATOMIC_SEQ_CST) & 3) != 0)) pthread_cond_wait(&condition[0], &mutex[0]);
  pthread_mutex_unlock(&mutex[0]);
  return end(1, log);
}

static void *program0_thread0(void *argument) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_create(&handles[1], NULL, program0_thread1, (void *)(size_t)0);
  pthread_create(&handles[3], NULL, program0_thread3, (void *)(size_t)0);
  log = join(handles[3], log);
  pthread_create(&handles[2], NULL, program0_thread2, (void *)(size_t)0);
  return end(0, log);
}

int main(int count, char **arguments) {
  static void *(*const programs[])(void *) = {program0_thread0, };
  programs[count > 1 ? atoi(arguments[1]) : 0](NULL);
  return 0;
}
