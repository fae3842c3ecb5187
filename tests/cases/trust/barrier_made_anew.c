// Correct: each round of a barrier orders relaxed stores, also after it has been made anew for fewer threads.
// CASE: => verified
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static pthread_barrier_t barrier;
static sem_t is_remade;
static atomic_int slots[3];

static void meet(long me, int round, int parties) {
  atomic_store_explicit(&slots[me], round, memory_order_relaxed);
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < parties; i++) assert(atomic_load_explicit(&slots[i], memory_order_relaxed) >= round);
}

static void* work(void* number) {
  const long me = (long)number;
  meet(me, 1, 3);
  if (me == 2) return NULL;
  sem_wait(&is_remade);
  meet(me, 2, 2);
  return NULL;
}

int main(void) {
  sem_init(&is_remade, 0, 0);
  pthread_barrier_init(&barrier, NULL, 3);
  pthread_t threads[2];
  for (long i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, (void*)(i + 1));
  meet(0, 1, 3);
  pthread_barrier_destroy(&barrier);
  pthread_barrier_init(&barrier, NULL, 2);
  sem_post(&is_remade);
  meet(0, 2, 2);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}
