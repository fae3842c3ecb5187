// Bug: a seq_cst test-and-set is no fence, so it does not keep the relaxed load behind the relaxed store.
// CASE: => bug:assertion
#include <assert.h>
#include <pthread.h>

#define MARK(flag) __atomic_test_and_set(flag, __ATOMIC_SEQ_CST)

static int wants[2], saw[2];
static char marks[2];

static void* enter(void* number) {
  const long me = (long)number;
  __atomic_store_n(&wants[me], 1, __ATOMIC_RELAXED);
  MARK(&marks[me]);
  saw[me] = __atomic_load_n(&wants[1 - me], __ATOMIC_RELAXED);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  for (long i = 0; i < 2; i++) pthread_create(&threads[i], NULL, enter, (void*)i);
  for (long i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(saw[0] || saw[1]);  // BUG
}
