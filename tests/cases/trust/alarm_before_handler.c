// Correct: the handler is installed long before the alarm fires, and ends the loop.
// CASE: --sleeps order => verified
#define _GNU_SOURCE
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t stop;
static void on_alarm(int s) { stop = 1; }
int main(void) {
  alarm(1);
  signal(SIGALRM, on_alarm);
  while (!stop) {}
}
