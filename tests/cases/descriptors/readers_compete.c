// Two threads block in `read`, and two others write a byte each. There are 8 classes: two orders of the writes,
// two of the reads, and the first read before or after the second write. Whether a reader blocked first makes
// no class of its own. A reader with room for both bytes can leave the other with none.
// CASE: --strategy dpor => verified exhaustive_executions=8
// CASE: --strategy flip => verified exhaustive_executions=8
// CASE: --strategy graph => verified exhaustive_executions=8
// CASE: --strategy graph -DSWAPPED => bug:assertion
// CASE: --strategy flip -DSWAPPED => bug:assertion
// CASE: --preemptions 0 -DSWAPPED => bug:assertion
// CASE: --strategy sample -DSWAPPED => bug:assertion
// CASE: --strategy dpor -DSIZE=2 => bug:deadlock
// CASE: --strategy flip -DSIZE=2 => bug:deadlock
// CASE: --strategy graph -DSIZE=2 => bug:deadlock
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

#ifndef SIZE
#define SIZE 1
#endif

static int ends[2];

static void* take(void* bytes) { return (void*)read(ends[0], bytes, SIZE); }  // BUG
static void* give(void* byte) { return (void*)write(ends[1], byte, 1); }

int main(void) {
  static char first[SIZE], second[SIZE];
  pipe(ends);
  pthread_t threads[4];
  pthread_create(&threads[0], NULL, take, first);
  pthread_create(&threads[1], NULL, take, second);
  pthread_create(&threads[2], NULL, give, "a");
  pthread_create(&threads[3], NULL, give, "b");
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  assert(first[0] + second[0] == 'a' + 'b');
#ifdef SWAPPED
  assert(first[0] == 'a');  // BUG
#endif
}
