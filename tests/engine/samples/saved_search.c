// The program of search-1.state and search-2.state. Each was saved, with this file in the working directory, by
//   heddle check saved_search.c --strategy dpor -j 1 --seed 7 --depth 50 --stdin 2 --ignore data-race --max-runs 40
// The search has by then found the leak, and learnt the footprints of both atomic sections.
#include <heddle.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int count;
int positive;
void *volatile block;

void *work(void *argument) {
  __VERIFIER_atomic_begin();
  count++;
  __VERIFIER_atomic_end();
  __VERIFIER_atomic_begin();
  (void)pthread_mutex_trylock(&mutex);
  __VERIFIER_atomic_end();
  return argument;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < 5; i++)
    if (heddle_range(0, 1) > 0) positive++;
  block = malloc(1);
  block = NULL;
  return time(NULL) < 0;
}
