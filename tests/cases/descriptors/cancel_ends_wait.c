// A thread that waits for a descriptor can be cancelled, and then no longer keeps that open.
// CASE: --strategy dpor => verified
// CASE: --strategy graph -DLIMIT=1000 => verified
// CASE: --strategy flip => verified
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];

static void* wait_for_byte(void* unused) {
#ifdef LIMIT
  poll(&(struct pollfd){ends[0], POLLIN}, 1, LIMIT);
#endif
  read(ends[0], &(char){0}, 1);
  return unused;
}

int main(void) {
  pipe(ends);
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_byte, NULL);
  pthread_cancel(thread);
  void* result;
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED);
  close(ends[0]);
  struct pollfd writer = {ends[1], 0};
  assert(poll(&writer, 1, 0) == 1 && writer.revents == POLLERR);
}
