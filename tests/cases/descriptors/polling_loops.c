// A loop that only polls a descriptor is a spin loop, with or without a time-out.
// CASE: -DLOOP=by_read => verified
// CASE: -DLOOP=by_poll => verified
// CASE: -DLOOP=by_poll --strategy flip => verified
// CASE: -DLOOP=by_read -DSILENT => bug:hang
// CASE: -DLOOP=by_poll -DSILENT => bug:hang
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];
static int result;

void by_read(void) {
  char byte;
  while (read(ends[0], &byte, 1) < 0) {}  // BUG
}

void by_poll(void) {
  struct pollfd entry = {ends[0], POLLIN};
  while (poll(&entry, 1, 100) == 0) {}  // BUG
}

static void* work(void* unused) {
  result = 42;
#ifndef SILENT
  write(ends[1], "!", 1);
#endif
  return unused;
}

int main(void) {
  pipe2(ends, O_NONBLOCK);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  LOOP();
  assert(result == 42);
  pthread_join(thread, NULL);
}
