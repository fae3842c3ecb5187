// Correct: a reader drains the pipe while main writes more than it holds.
// CASE: --max-runs 300 => clean executions>=1
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];
static char data[100000];
static void* drain(void* unused) {
  char chunk[4096];
  while (read(ends[0], chunk, sizeof chunk) > 0) {}
  return 0;
}
int main(void) {
  pthread_t t;
  pipe(ends);
  pthread_create(&t, 0, drain, 0);
  assert(write(ends[1], data, sizeof data) == sizeof data);
  close(ends[1]);
  pthread_join(t, 0);
}
