// Whether a compare-exchange succeeds depends on an input and on the write that it reads.
// CASE: => bug:assertion
// CASE: -DFIXED => verified
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_uint highest;
static unsigned offers[3];

static void* offer(void* slot) {
  const unsigned value = *(unsigned*)slot;
  unsigned seen = atomic_load_explicit(&highest, memory_order_relaxed);
  while (seen < value &&
         !atomic_compare_exchange_strong_explicit(&highest, &seen, value, memory_order_relaxed, memory_order_relaxed)) {
#ifndef FIXED
    if (seen == 4711) break;
#endif
  }
  return NULL;
}

int main(void) {
  pthread_t threads[3];
  heddle_input(offers);
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, offer, &offers[i]);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < 3; i++) assert(highest >= offers[i]);  // BUG
}
