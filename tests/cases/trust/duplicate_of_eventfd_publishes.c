// A write to an eventfd publishes, also through a duplicate.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int result, own_end;
static void* work(void* unused) {
  result = 7;
  uint64_t one = 1;
  write(own_end, &one, sizeof one);
  return NULL;
}
int main(void) {
  int event = eventfd(0, EFD_NONBLOCK);
  own_end = dup(event);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  usleep(20000);
  uint64_t count;
  if (read(event, &count, sizeof count) > 0) assert(result == 7);
  pthread_join(worker, NULL);
}
