// Threads that start alike are tried in one order only.
// CASE: --strategy graph -DLOCK -DN=12 => verified exhaustive_executions=1
// CASE: --strategy graph -DLOCK -DN=4 --without symmetry => verified exhaustive_executions=24
// CASE: --strategy graph -DCOUNT -DN=4 => verified exhaustive_executions=105
// CASE: --strategy graph -DREAD -DN=10 => verified exhaustive_executions=11
// CASE: --strategy graph -DREAD_THEN_LOCK -DN=5 => verified exhaustive_executions=1
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int value;
static int entered;

static void* work(void* argument) {
#if defined(READ) || defined(READ_THEN_LOCK)
  assert(value != 1);
#endif
#if defined(LOCK) || defined(READ_THEN_LOCK)
  pthread_mutex_lock(&mutex);
  entered++;
  pthread_mutex_unlock(&mutex);
#endif
#ifdef COUNT
  const int first = value++;
  assert(first < value++);
#endif
  return argument;
}

static void* other(void* argument) {
#ifdef READ
  value = 2;
#endif
  return argument;
}

int main(void) {
  pthread_t twins[N];
  pthread_t stranger;
  for (int i = 0; i < N; i++) {
    pthread_create(&twins[i], NULL, work, &entered);
    if (i == 1) pthread_create(&stranger, NULL, other, NULL);
  }
  for (int i = N - 1; i >= 0; i--) {
    void* result;
    pthread_join(twins[i], &result);
    assert(result == &entered);
    if (i == 2) pthread_join(stranger, NULL);
  }
}
