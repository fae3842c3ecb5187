// A write that is larger than the buffer waits for the reader, and for ever if that joins the writer first.
// CASE: -DMAKE=make_pipe -DSIZE=70000 => verified
// CASE: -DMAKE=make_pipe -DSIZE=70000 -DJOINS => bug:deadlock
// CASE: -DMAKE=make_named -DSIZE=300000 => verified
// CASE: -DMAKE=make_tcp -DSIZE=3000000 => verified assuming:TCP
// CASE: -DMAKE=make_tcp -DSIZE=30000000 -DJOINS => bug:deadlock
#include <assert.h>
#include <pthread.h>

#include "pairs.h"

static char sent[SIZE], received[SIZE];

static void* send_all(void* unused) {
  assert(write(ends[1], sent, SIZE) == SIZE);  // BUG
  return unused;
}

int main(void) {
  MAKE();
  sent[SIZE - 1] = 1;
  pthread_t thread;
  pthread_create(&thread, NULL, send_all, NULL);
#ifdef JOINS
  pthread_join(thread, NULL);
#endif
  for (long count = 0; count < SIZE;) count += read(ends[0], received + count, SIZE - count);
  assert(received[SIZE - 1] == 1);
}
