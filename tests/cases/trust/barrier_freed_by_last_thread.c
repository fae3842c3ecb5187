// The serial thread may destroy and free a barrier.
// CASE: => verified
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>

static void* meet(void* barrier) {
  if (pthread_barrier_wait(barrier) != PTHREAD_BARRIER_SERIAL_THREAD) return NULL;
  pthread_barrier_destroy(barrier);
  free(barrier);
  return NULL;
}
int main(void) {
  pthread_barrier_t* barrier = malloc(sizeof *barrier);
  pthread_barrier_init(barrier, NULL, 2);
  pthread_t worker;
  pthread_create(&worker, NULL, meet, barrier);
  meet(barrier);
  pthread_join(worker, NULL);
}
