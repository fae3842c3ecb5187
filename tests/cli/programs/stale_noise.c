// Many loads may be stale. The assertion needs one of them to be, or with NEEDS_STALE=0 none.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#define LOAD(x) atomic_load_explicit(&(x), memory_order_relaxed)
#define STORE(x, value) atomic_store_explicit(&(x), value, memory_order_relaxed)

enum { ROUNDS = 3 };

static atomic_int noise, result, ready;

static void *writer(void *unused) {
  for (int i = 1; i <= ROUNDS; i++) STORE(noise, i);
  STORE(result, 1);
  STORE(ready, 1);
  return unused;
}

static void *reader(void *unused) {
  int early = LOAD(result);
  int is_ready = LOAD(ready);
  for (int i = 0; i < ROUNDS; i++) (void)LOAD(noise);
  int late = LOAD(result);
  if (is_ready) assert(NEEDS_STALE ? late : early);
  return unused;
}

int main(void) {
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, writer, NULL);
  pthread_create(&threads[1], NULL, reader, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}
