// Three threads allocate twice each, and share nothing. So there is one execution for each set of failures.
// CASE: --faults 1 --fault allocation --without symmetry => verified executions=7
// CASE: --faults 2 --fault allocation --strategy dpor => verified executions=22
// CASE: --faults 2 --fault allocation --strategy flip => verified executions=22
// CASE: --faults 3 --fault allocation => bug:assertion
// CASE: --fault allocation => error
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void* count_failures(void* unused) {
  long failures = 0;
  for (int i = 0; i < 2; i++) {
    void* block = calloc(1, 8);
    failures += block == NULL;
    free(block);
  }
  return (void*)failures;
}

int main(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, count_failures, NULL);
  int unlucky = 0;
  for (int i = 0; i < 3; i++) {
    void* failures;
    pthread_join(threads[i], &failures);
    unlucky += failures != NULL;
  }
  assert(unlucky < 3);  // BUG
}
