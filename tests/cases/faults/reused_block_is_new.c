// A block that comes back is as new, whichever thread freed it, and two threads never both get it.
// CASE: --faults 2 --fault reuse => verified
// CASE: --faults 1 --fault reuse -DDISTINCT => bug:assertion
// CASE: --faults 1 --fault allocation -DSORT => verified
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

struct counter {
  pthread_mutex_t lock;
  int value;
};

static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static void* make_counter(void* unused) {
  struct counter* counter = calloc(1, sizeof *counter);
  assert(counter->value == 0);
  pthread_mutex_init(&counter->lock, NULL);
  pthread_mutex_lock(&counter->lock);
  heddle_input(counter->value);
  pthread_mutex_unlock(&counter->lock);
  pthread_mutex_destroy(&counter->lock);
  return counter;
}

int main(void) {
#ifdef SORT
  int numbers[] = {2, 1};
  qsort(numbers, 2, sizeof *numbers, compare);
  return numbers[0] - 1;
#endif
  void* old = make_counter(NULL);
  uintptr_t address = (uintptr_t)old;
  free(old);
  pthread_t threads[2];
  void* made[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, make_counter, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], &made[i]);
  assert(made[0] != made[1]);
#ifdef DISTINCT
  assert((uintptr_t)made[1] != address);  // BUG
#endif
  free(made[0]);
  free(made[1]);
}
