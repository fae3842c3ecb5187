// A stress test: four threads take N steps in all on a counter, whose total is checked at the end.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, ROUNDS = N / THREADS };

atomic_int total;

static void *hammer(void *unused) {
  for (int i = 0; i < ROUNDS; i++) total++;
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, hammer, NULL);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert(total == THREADS * ROUNDS);
  return 0;
}
