// Bug: main deletes the key before the join, so the worker's destructor may not run.
// CASE: => inconclusive
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static pthread_key_t key;
static void* work(void* unused) {
  int error = pthread_setspecific(key, malloc(8));
  assert(error == 0);
  return 0;
}
static void* idle(void* unused) { return 0; }
int main(void) {
  pthread_t a, b;
  pthread_key_create(&key, free);
  pthread_create(&a, 0, work, 0);
  pthread_create(&b, 0, idle, 0);
  pthread_join(b, 0);
  pthread_key_delete(key);
  pthread_join(a, 0);
}
