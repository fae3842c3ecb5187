// Bug: a release does not order a non-temporal store. That takes `sfence`.
// CASE: => inconclusive reason:non-temporal
// CASE: -DFIXED => verified
#include <assert.h>
#include <emmintrin.h>
#include <pthread.h>
#include <stdatomic.h>

static int data;
static atomic_int ready;

static void* produce(void* unused) {
  _mm_stream_si32(&data, 42);
#ifdef FIXED
  _mm_sfence();
#endif
  atomic_store_explicit(&ready, 1, memory_order_release);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, produce, NULL);
  if (atomic_load_explicit(&ready, memory_order_acquire)) assert(data == 42);
  pthread_join(thread, NULL);
}
