// Bug: the report is lost if the detached worker is the one that finishes last.
// CASE: => bug:leak
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int finished;

static void* work(void* unused) { return atomic_fetch_add(&finished, 1) == 1 ? malloc(16) : NULL; }

int main(void) {
  static pthread_t workers[2];
  for (int i = 0; i < 2; i++) pthread_create(&workers[i], NULL, work, NULL);
  pthread_detach(workers[0]);
  pthread_exit(NULL);
}
