// Threads that wait on one condition variable at the same time must give it the same mutex.
// CASE: => bug:sync-misuse
// CASE: -DONE_AFTER_THE_OTHER => verified
#include <pthread.h>

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void *wait_briefly(void *mutex) {
  const struct timespec deadline = {0, 0};
  pthread_mutex_lock(mutex);
  pthread_cond_timedwait(&condition, mutex, &deadline);  // BUG
  pthread_mutex_unlock(mutex);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_briefly, &first);
#ifdef ONE_AFTER_THE_OTHER
  pthread_join(thread, NULL);
#endif
  wait_briefly(&second);
  return 0;
}
