// A thousand threads can be alive at once. Past heddle's limit the verdict is not `verified`.
// CASE: --strategy dpor -DTHREADS=1000 => verified executions=1
// CASE: --strategy dpor -DTHREADS=4100 => inconclusive
#include <assert.h>
#include <pthread.h>

static pthread_t threads[THREADS];
static _Thread_local int own;

static void *work(void *slot) {
  own++;
  *(int *)slot = own;
  return NULL;
}

int main(void) {
  static int slots[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &slots[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < THREADS; i++) assert(slots[i] == 1);
  return 0;
}
