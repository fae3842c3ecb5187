// dpor --preemptions 2 missed 'end 0 11000038', with --spurious 0.
// program: 0 2 2 0 4 5 25 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 2 0 1 0 0 0 0 0 0 0 0 0 0 25 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 26 0 0 0 3 0 1 0 0 0 0 0 0 0 0 0 0 26 0 0 0 1 0 1 0 0 0 0 0 0 0 0 0 0 5 7 0 2 0 0 0 1 0 0 0 0 0 2 0 3 0 0 6 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 7 0 1 0 0 0 1 0 0 0 0 1 1 0 0 0 0 6 0 1 0 0 1 1 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 1 0 0 0 0 2 0 0 0 0 0 1 7 0 1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 4 6 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 1 0 0 0 0 1 0 0 2 0 0 6 0 2 0 0 1 1 0 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 2 0 0 0 0 0
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SC __ATOMIC_SEQ_CST
#define NOTE(n) (log = log * 7 + (n))
#define SAY(what, thread) printf(what " %d %u\n", thread, log)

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

static unsigned concrete(unsigned value) {
  if (value == 0) return 3;
  if (value == 1) return 4;
  if (value == 2) return 5;
  return 6;
}

static struct timespec *soon(struct timespec *time) {
  clock_gettime(CLOCK_REALTIME, time);
  time->tv_sec += 100;
  return time;
}

static void *program0_thread3(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  r0 = fold(__atomic_load_n(&atomic.narrow[0], SC));
  if (r0 == 2) {
    NOTE(1);
  } else {
    NOTE(2);
  }
  r1 = fold(__atomic_load_n(&atomic.narrow[0], SC));
  NOTE(concrete(r1));
  SAY("end", 3);
  return (void *)(unsigned long)log;
}

static void *program0_thread2(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  __atomic_store_n(&atomic.narrow[0], 1, SC);
  SAY("end", 2);
  return (void *)(unsigned long)log;
}

static void *program0_thread1(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  __atomic_store_n(&atomic.narrow[0], 2, SC);
  r0 = fold(__atomic_load_n(&atomic.narrow[0], SC));
  __atomic_store_n(&atomic.narrow[0], ((r0 + 1) & 3), SC);
  r1 = fold(__atomic_load_n(&atomic.narrow[0], SC));
  NOTE(concrete(r1));
  SAY("end", 1);
  return (void *)(unsigned long)log;
}

static void *program0_thread0(void *unused) {
  unsigned r0 = 0, r1 = 0, log = 0;
  pthread_t t1; pthread_create(&t1, NULL, program0_thread1, NULL);
  pthread_t t2; pthread_create(&t2, NULL, program0_thread2, NULL);
  pthread_t t3; pthread_create(&t3, NULL, program0_thread3, NULL);
  void *log3; pthread_join(t3, &log3); log = log * 1000003 + (unsigned long)log3;
  void *log1; pthread_join(t1, &log1); log = log * 1000003 + (unsigned long)log1;
  SAY("end", 0);
  return (void *)(unsigned long)log;
}

int main(int count, char **arguments) {
  static void *(*const programs[])(void *) = {program0_thread0, };
  programs[count > 1 ? atoi(arguments[1]) : 0](NULL);
  return 0;
}
