// Runs that go on from a snapshot of the set-up find what runs from the start do.
// CASE: -DRUN=starts_thread_in_section --ignore data-race => bug:assertion
// CASE: -DRUN=reuses_large_block --faults 1 --fault reuse => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);

static unsigned table[4096];
static volatile int busy;

// Long enough for a snapshot to pay.
static void set_up(void) {
  for (unsigned round = 0; round < 300; round++)
    for (unsigned i = 1; i < 4096; i++) table[i] = table[i - 1] * 31 + round;
}

static void* expect_idle(void* unused) {
  assert(!busy);
  return unused;
}

void starts_thread_in_section(void) {
  set_up();
  pthread_t thread;
  __VERIFIER_atomic_begin();
  pthread_create(&thread, NULL, expect_idle, NULL);
  __VERIFIER_atomic_end();
  busy = 1;
  busy = 0;
  pthread_join(thread, NULL);
}

void reuses_large_block(void) {
  enum { size = 1 << 20 };
  char* image = memset(malloc(size), 1, size);
  const uintptr_t cached_for = (uintptr_t)image;
  set_up();
  const int uses_cache = heddle_range(0, 1);
  free(image);
  char* next = calloc(size, 1);
  if (uses_cache == 1 && (uintptr_t)next == cached_for) assert(next[5000] == 1);
  free(next);
}

int main(void) { RUN(); }
