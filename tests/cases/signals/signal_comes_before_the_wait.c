// A signal that comes between the test of a flag and the wait is lost, unless the wait itself unblocks it.
// CASE: -DWAIT=pause() => bug:deadlock
// CASE: -DWAIT=pause() --strategy flip => bug:deadlock
// CASE: -DWAIT=poll(0,0,-1) => bug:deadlock
// CASE: -DWAIT=sigsuspend(&usual) -DBLOCKS => verified
// CASE: -DWAIT=sigsuspend(&usual) -DBLOCKS --strategy dpor => verified
// CASE: -DWAIT=ppoll(0,0,0,&usual) -DBLOCKS => verified
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t stopping;

static void on_stop(int signal) { stopping = 1; }

static void* serve(void* unused) {
#ifdef BLOCKS
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);
#endif
  while (!stopping) WAIT;  // BUG
  return unused;
}

int main(void) {
  signal(SIGTERM, on_stop);
  pthread_t server;
  pthread_create(&server, NULL, serve, NULL);
  pthread_kill(server, SIGTERM);
  pthread_join(server, NULL);
}
