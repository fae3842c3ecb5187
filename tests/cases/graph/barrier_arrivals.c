// Arrivals commute, unless the program can tell who came last or who met whom.
// CASE: --strategy graph => verified exhaustive_executions=1
// CASE: --strategy graph -DRESULT => bug:assertion
// CASE: --strategy graph -DRESULT -DPOINTER => bug:assertion
// CASE: --strategy graph -DPARTIES=2 -DROUNDS=1 => bug:data-race
// CASE: --strategy graph -DPARTIES=5 => bug:deadlock
// CASE: --strategy graph -DDESTROY_EARLY => bug:sync-misuse
// CASE: --strategy graph -DTIME => verified exhaustive_executions=1
#include <assert.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#ifndef PARTIES
#define PARTIES 4
#endif
#ifndef ROUNDS
#define ROUNDS 3
#endif

enum { THREADS = 4 };

static pthread_barrier_t barrier;
static int values[ROUNDS][THREADS];
static time_t start;

#ifdef POINTER
static int (*volatile wait_at)(pthread_barrier_t*) = pthread_barrier_wait;
#else
#define wait_at pthread_barrier_wait
#endif

static void* work(void* argument) {
  const long me = (long)argument;
  for (int round = 0; round < ROUNDS; round++) {
    values[round][me] = 1;
#ifdef TIME
    if (me == round) sleep(100);
#endif
#ifdef RESULT
    if (wait_at(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) assert(me != 1 || round != 0);
#else
    wait_at(&barrier);
#endif
    // With two parties, this is ordered only while neighbours meet.
    assert(values[round][me ^ 1] >= 0);
#ifdef TIME
    assert(time(NULL) >= start + 100 * (round + 1));
#endif
  }
  return NULL;
}

int main(void) {
  start = time(NULL);
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, PARTIES);
  for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void*)i);
  for (int i = 0; i < THREADS; i++) {
#ifdef DESTROY_EARLY
    if (i == 0) pthread_barrier_destroy(&barrier);
#endif
    pthread_join(threads[i], NULL);
  }
  pthread_barrier_destroy(&barrier);
}
