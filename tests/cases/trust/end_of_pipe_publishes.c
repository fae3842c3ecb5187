// Correct: main reads the result only after the end of the pipe shows that the worker has closed it.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static int ends[2], result;
static void *work(void *unused) {
  result = 42;
  close(ends[1]);
  return NULL;
}
int main(void) {
  pipe2(ends, O_NONBLOCK);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  char byte;
  if (read(ends[0], &byte, 1) == 0) assert(result == 42);
  pthread_join(worker, NULL);
}
