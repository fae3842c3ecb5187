// A new thread has the rounding mode of its creator.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <fenv.h>
#include <pthread.h>

static void* work(void* unused) {
  assert(fegetround() == FE_UPWARD);
  return NULL;
}
int main(void) {
  fesetround(FE_UPWARD);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);
}
