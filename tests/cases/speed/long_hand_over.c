// A long run in which threads block all the time: 14,000 items pass through a buffer with one slot.
// CASE: --strategy sample --max-runs 2 => inconclusive executions=1 long_runs=1
// CASE: --strategy sample --max-runs 2 --sleeps order => inconclusive executions=1 long_runs=1
// CASE: --strategy sample -DWRAPS => bug:assertion
#include <assert.h>
#include <pthread.h>

enum { ITEMS = 14000 };

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int slot;

static void *produce(void *unused) {
  for (int item = 1; item <= ITEMS; item++) {
    pthread_mutex_lock(&mutex);
    while (slot != 0) pthread_cond_wait(&changed, &mutex);
#ifdef WRAPS
    slot = item % 13999 + item / 13999;
#else
    slot = item;
#endif
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
  }
  return unused;
}

int main(void) {
  pthread_t producer;
  pthread_create(&producer, NULL, produce, NULL);
  for (int item = 1; item <= ITEMS; item++) {
    pthread_mutex_lock(&mutex);
    while (slot == 0) pthread_cond_wait(&changed, &mutex);
    assert(slot == item);  // BUG
    slot = 0;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
  }
  pthread_join(producer, NULL);
  return 0;
}
