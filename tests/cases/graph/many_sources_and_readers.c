// Three loads see any rising choice of 21 values, and twenty loads see one store from any point on. Both have
// more choices at one step than the search lists at once.
// CASE: --strategy graph -DSTORES=20 -DLOADS=3 => verified exhaustive_executions=1771
// CASE: --strategy graph -DSTORES=20 -DLOADS=3 -DREADER_FIRST => verified exhaustive_executions=1771
// CASE: --strategy graph -DSTORES=2 -DLOADS=20 -DREADER_FIRST => verified exhaustive_executions=231
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int cell;

static void* write_values(void* unused) {
  for (int value = 1; value <= STORES; value++) atomic_store_explicit(&cell, value, memory_order_relaxed);
  return unused;
}

static void* read_values(void* unused) {
  int last = 0;
  for (int round = 0; round < LOADS; round++) {
    const int value = atomic_load_explicit(&cell, memory_order_relaxed);
    assert(value >= last);
    last = value;
  }
  return unused;
}

int main(void) {
  pthread_t first;
  pthread_t second;
#ifdef READER_FIRST
  pthread_create(&first, NULL, read_values, NULL);
  pthread_create(&second, NULL, write_values, NULL);
#else
  pthread_create(&first, NULL, write_values, NULL);
  pthread_create(&second, NULL, read_values, NULL);
#endif
  pthread_join(first, NULL);
  pthread_join(second, NULL);
}
