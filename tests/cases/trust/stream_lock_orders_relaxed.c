// Correct: fputs takes the lock of the stream, so it comes after all that its holder did.
// CASE: => verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int has_begun, lines;

static void* write_record(void* log) {
  flockfile(log);
  atomic_store_explicit(&has_begun, 1, memory_order_relaxed);
  atomic_store_explicit(&lines, 2, memory_order_relaxed);
  funlockfile(log);
  return NULL;
}

int main(void) {
  FILE* log = fmemopen(NULL, 64, "w+");
  pthread_t thread;
  pthread_create(&thread, NULL, write_record, log);
  if (atomic_load_explicit(&has_begun, memory_order_relaxed)) {
    fputs("after\n", log);
    assert(atomic_load_explicit(&lines, memory_order_relaxed) == 2);
  }
  pthread_join(thread, NULL);
  fclose(log);
}
