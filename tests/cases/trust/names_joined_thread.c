// Bug: the handle is used after the join has ended its lifetime.
// CASE: => bug:sync-misuse
#define _GNU_SOURCE
#include <pthread.h>

static void* work(void* unused) { return 0; }
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, work, 0);
  pthread_join(t, 0);
  pthread_setname_np(t, "worker");
}
