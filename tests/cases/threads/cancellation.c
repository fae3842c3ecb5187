// A cancelled waiter takes the mutex back, runs its cleanup handlers, and is joined.
// Without the handler it ends with the mutex held.
// CASE: => verified
// CASE: -DON_SEMAPHORE => verified
// CASE: -DNO_HANDLER => bug:deadlock
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t empty;

static void unlock(void *mutex) {
#ifndef NO_HANDLER
  pthread_mutex_unlock(mutex);
#endif
}

static void *wait_for_ever(void *unused) {
  pthread_mutex_lock(&lock);
  pthread_cleanup_push(unlock, &lock);
  for (;;)
#ifdef ON_SEMAPHORE
    sem_wait(&empty);
#else
    pthread_cond_wait(&never, &lock);
#endif
  pthread_cleanup_pop(1);
  return unused;
}

int main(void) {
  sem_init(&empty, 0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_ever, NULL);
  pthread_cancel(thread);
  void *result;
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED);
  pthread_mutex_lock(&lock);  // BUG
  return 0;
}
