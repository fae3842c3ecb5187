// Each thread logs to a stream of its own, which does not make up for the relaxed flag. heddle takes any two
// calls on files to synchronise, and has to say so.
// CASE: => verified assuming:stale
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int data, ready;

static void* produce(void* log) {
  atomic_store_explicit(&data, 42, memory_order_relaxed);
  fputs("stored\n", log);
  atomic_store_explicit(&ready, 1, memory_order_relaxed);
  return NULL;
}

int main(void) {
  FILE* logs[2] = {fmemopen(NULL, 64, "w+"), fmemopen(NULL, 64, "w+")};
  pthread_t thread;
  pthread_create(&thread, NULL, produce, logs[0]);
  if (atomic_load_explicit(&ready, memory_order_relaxed)) {
    fputs("ready\n", logs[1]);
    assert(atomic_load_explicit(&data, memory_order_relaxed) == 42);
  }
  pthread_join(thread, NULL);
  for (int i = 0; i < 2; i++) fclose(logs[i]);
}
