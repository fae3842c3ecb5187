// Bug: the clean-up cancels a thread that has been joined, which POSIX leaves undefined.
// CASE: => bug:sync-misuse
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/stat.h>

static void *work(void *unused) { return NULL; }
int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);
  pthread_cancel(worker);  // BUG
}
