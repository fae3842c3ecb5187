// Bug: the condition variable is freed while a thread waits on it, which takes itself off it at its time-out.
// CASE: => bug:use-after-free
// CASE: -DFIXED => verified
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t* wake;

static void* doze(void* unused) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  pthread_mutex_lock(&mutex);
  if (wake != NULL) pthread_cond_timedwait(wake, &mutex, &deadline);
  pthread_mutex_unlock(&mutex);
  return NULL;
}

int main(void) {
  wake = malloc(sizeof *wake);
  pthread_cond_init(wake, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, doze, NULL);
  pthread_mutex_lock(&mutex);
#ifdef FIXED
  pthread_cond_broadcast(wake);
  pthread_cond_destroy(wake);
#endif
  free(wake);
  wake = NULL;
  pthread_mutex_unlock(&mutex);
  pthread_join(thread, NULL);
}
