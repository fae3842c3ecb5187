// Correct: SIGPIPE is ignored, so the write fails with EPIPE.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

int main(void) {
  int ends[2];
  signal(SIGPIPE, SIG_IGN);
  pipe(ends);
  close(ends[0]);
  ssize_t count = write(ends[1], "x", 1);
  assert(count == -1 && errno == EPIPE);
}
