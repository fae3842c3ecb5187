// Correct: a signal is blocked in its own handler, so the second delivery waits until the first returns.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <signal.h>
#include <sys/stat.h>

static volatile sig_atomic_t depth, calls;
static void handle(int number) {
  assert(++depth == 1);
  if (++calls == 1) raise(number);
  depth--;
}
int main(void) {
  struct sigaction action = {.sa_handler = handle};
  sigaction(SIGUSR1, &action, NULL);
  raise(SIGUSR1);
  assert(calls == 2);
}
