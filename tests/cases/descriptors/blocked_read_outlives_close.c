// A read that is already blocked keeps its pipe when the descriptor is closed. It then gets a byte that is
// written after the close, which no read that came earlier or later could.
// CASE: --strategy dpor => bug:assertion
// CASE: --strategy graph => bug:assertion
// CASE: --strategy flip => bug:assertion
// CASE: --strategy dpor -DFIXED => verified
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static int ends[2];

static void* take(void* unused) { return (void*)read(ends[0], &(char){0}, 1); }

int main(void) {
  signal(SIGPIPE, SIG_IGN);
  pipe(ends);
  pthread_t thread;
  pthread_create(&thread, NULL, take, NULL);
  close(ends[0]);
  const long written = write(ends[1], "x", 1);
  void* taken;
  pthread_join(thread, &taken);
#ifdef FIXED
  assert(written == (long)taken);
  assert(write(ends[1], "x", 1) == -1 && errno == EPIPE);
#else
  assert((long)taken == -1);  // BUG
#endif
}
