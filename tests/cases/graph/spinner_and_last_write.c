// The spinner is stuck only if the store of 0 is the last, which no read decides.
// CASE: => bug:hang
// CASE: --memory-model sc => bug:hang
// CASE: -DCLEARED=2 => verified
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#ifndef CLEARED
#define CLEARED 0
#endif

static atomic_int flag = 1;

static void* store(void* value) {
  atomic_store_explicit(&flag, (int)(long)value, memory_order_relaxed);
  return NULL;
}

int main(void) {
  pthread_t clearer;
  pthread_t setter;
  pthread_create(&clearer, NULL, store, (void*)CLEARED);
  pthread_create(&setter, NULL, store, (void*)1);
  while (atomic_load_explicit(&flag, memory_order_relaxed) == 0) {  // BUG
  }
  pthread_join(clearer, NULL);
  pthread_join(setter, NULL);
}
