// What a thread did before it wrote to or closed a descriptor is visible to the thread that notices, even if it
// is a relaxed store. What it does afterwards is not.
// CASE: -DMAKE=make_pipe => verified
// CASE: -DMAKE=make_pipe -DCLOSES => verified
// CASE: -DMAKE=make_tcp => verified
// CASE: -DMAKE=make_tcp -DCLOSES => verified
// CASE: -DMAKE=make_udp => verified
// CASE: -DMAKE=make_tcp -DLATE => bug:data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#include "pairs.h"

static int plain;
static atomic_int relaxed;

static void* publish(void* unused) {
  plain = 1;
  atomic_store_explicit(&relaxed, 1, memory_order_relaxed);
#ifdef CLOSES
  close(ends[1]);
#else
  write(ends[1], "!", 1);
#endif
#ifdef LATE
  plain = 1;  // BUG
#endif
  return unused;
}

int main(void) {
  MAKE();
  pthread_t thread;
  pthread_create(&thread, NULL, publish, NULL);
  read(ends[0], &(char){0}, 1);
  assert(plain == 1 && atomic_load_explicit(&relaxed, memory_order_relaxed) == 1);  // BUG
  pthread_join(thread, NULL);
}
