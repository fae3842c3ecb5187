// Sections that write back what they found commute, until one of them is seen to change the memory.
// CASE: --strategy graph --ignore data-race => verified exhaustive_executions=1
// CASE: --strategy graph --ignore data-race -DRAISED => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stddef.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

static volatile int level;
static volatile int is_raised;
static int seen[3];

static void* copy_level(void* slot) {
  __VERIFIER_atomic_begin();
  *(int*)slot = level;
  level = is_raised ? level + 1 : level;
  __VERIFIER_atomic_end();
  return NULL;
}

int main(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, copy_level, &seen[i]);
#ifdef RAISED
  __VERIFIER_atomic_begin();
  is_raised = 1;
  __VERIFIER_atomic_end();
#endif
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  assert(!(seen[0] == 2 && seen[1] == 0 && seen[2] == 1));  // BUG
}
