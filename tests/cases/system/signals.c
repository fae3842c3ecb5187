// A thread's signal to itself runs its handler. Without one, it ends the program.
// CASE: => verified
// CASE: -DUNHANDLED => bug:crash
// CASE: -DTO_OTHER => verified
#include <assert.h>
#include <pthread.h>
#include <signal.h>

static volatile sig_atomic_t handled;
static void handle(int signal) { handled = signal; }
static void *idle(void *unused) { return unused; }

int main(void) {
#ifndef UNHANDLED
  signal(SIGUSR1, handle);
#endif
  raise(SIGUSR1);  // BUG
  assert(handled == SIGUSR1);
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
#ifdef TO_OTHER
  pthread_kill(thread, SIGUSR1);
#endif
  pthread_join(thread, NULL);
  return 0;
}
