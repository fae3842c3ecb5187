// A loop that counts its attempts is no spin: the run in which it gives up is found.
// CASE: => bug:assertion
// CASE: -DCOUNT_IN_MEMORY => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready;
#ifdef COUNT_IN_MEMORY
int attempts;
#endif

static void *prepare(void *unused) {
  ready = 1;
  return unused;
}

int main(void) {
#ifndef COUNT_IN_MEMORY
  int attempts = 0;
#endif
  pthread_t thread;
  pthread_create(&thread, NULL, prepare, NULL);
  while (!ready) attempts++;
  assert(attempts != 5);  // BUG
  pthread_join(thread, NULL);
  return 0;
}
