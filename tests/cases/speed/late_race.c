// Steps that a long run does not record are still checked, and still order what they should.
// CASE: --strategy sample --max-runs 2 => bug:data-race
// CASE: --strategy sample -DFIXED --max-runs 2 => inconclusive executions=1
#include <pthread.h>

enum { ROUNDS = 30000 };

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int total, finished;

static void *work(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    pthread_mutex_lock(&mutex);
    total++;
#ifdef FIXED
    finished++;
#endif
    pthread_mutex_unlock(&mutex);
  }
#ifndef FIXED
  finished++;  // BUG
#endif
  return unused;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  return 0;
}
