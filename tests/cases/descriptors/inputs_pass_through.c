// An input stays symbolic on its way through each kind of descriptor, so the solver finds the one bad value.
// CASE: -DMAKE=make_pipe => bug:assertion
// CASE: -DMAKE=make_eventfd => bug:assertion
// CASE: -DMAKE=make_packet_pair => bug:assertion
// CASE: -DMAKE=make_tcp => bug:assertion
// CASE: -DMAKE=make_udp => bug:assertion
// CASE: -DMAKE=make_named => bug:assertion
// CASE: -DMAKE=make_abstract => bug:assertion
// CASE: -DMAKE=make_eventfd -DFIXED => verified
// CASE: -DMAKE=make_tcp -DFIXED => verified
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <sys/uio.h>

#include "pairs.h"

static void* send_number(void* number) { return (void*)writev(ends[1], &(struct iovec){number, 8}, 1); }

int main(void) {
  MAKE();
  unsigned long sent = heddle_range(1, 1000000), received = 0;
  pthread_t thread;
  pthread_create(&thread, NULL, send_number, &sent);
  assert(read(ends[0], &received, sizeof received) == sizeof received);
  pthread_join(thread, NULL);
#ifdef FIXED
  assert(received == sent);
#else
  assert(received != 471100);  // BUG
#endif
}
