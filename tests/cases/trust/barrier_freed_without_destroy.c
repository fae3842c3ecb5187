// Bug: the other thread may still be leaving the barrier. Only pthread_barrier_destroy waits for that.
// CASE: => bug:use-after-free
// CASE: -DFIXED => verified
#include <pthread.h>
#include <stdlib.h>

static void* start(void* barrier) {
  pthread_barrier_wait(barrier);
  return NULL;
}

int main(void) {
  pthread_barrier_t* barrier = malloc(sizeof *barrier);
  pthread_barrier_init(barrier, NULL, 2);
  pthread_t thread;
  pthread_create(&thread, NULL, start, barrier);
  pthread_barrier_wait(barrier);
#ifdef FIXED
  pthread_barrier_destroy(barrier);
#endif
  free(barrier);
  pthread_join(thread, NULL);
}
