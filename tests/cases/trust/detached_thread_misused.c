// POSIX leaves it undefined to join or detach a thread that is not joinable.
// CASE: => verified
// CASE: -DAGAIN=pthread_detach(thread) => bug:sync-misuse
// CASE: -DAGAIN=pthread_join(thread,0) => bug:sync-misuse
// CASE: --strategy dpor -DAGAIN=pthread_tryjoin_np(thread,0) => bug:sync-misuse
#define _GNU_SOURCE
#include <pthread.h>

static void *detach_self(void *unused) {
  pthread_detach(pthread_self());
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, detach_self, NULL);
#ifdef AGAIN
  AGAIN;
#endif
  pthread_exit(NULL);
}
