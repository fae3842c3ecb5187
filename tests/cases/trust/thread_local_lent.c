// A thread lends main its thread-local variable, and must outlive the loan.
// CASE: --ignore data-race => bug:use-after-free
// CASE: -DFIXED => verified
#include <pthread.h>
#include <semaphore.h>

static _Thread_local int count;
static int* lent;
static sem_t is_lent, is_returned;

static void* lend(void* unused) {
  lent = &count;
  sem_post(&is_lent);
#ifdef FIXED
  sem_wait(&is_returned);
#endif
  return unused;
}

int main(void) {
  sem_init(&is_lent, 0, 0);
  sem_init(&is_returned, 0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, lend, NULL);
  sem_wait(&is_lent);
  const int seen = *lent;  // BUG
  sem_post(&is_returned);
  pthread_join(thread, NULL);
  return seen + count;
}
