// Bug: glibc cancels the worker in the write under fprintf, with the mutex held, so main deadlocks.
// CASE: => unproved
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *work(void *unused) {
  pthread_mutex_lock(&mutex);
  fprintf(stderr, "step %d\n", 1);
  pthread_mutex_unlock(&mutex);
  return NULL;
}
int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_cancel(worker);
  pthread_join(worker, NULL);
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
}
