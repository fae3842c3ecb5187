// A handler may use the allocator or stdio only if it cannot have interrupted them.
// CASE: -DUSE=allocate => inconclusive reason:allocates
// CASE: -DUSE=print => inconclusive reason:stdio
// CASE: -DUSE=allocate -DBLOCKS => verified assuming:volatile assuming:step
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_t target;

void allocate(void) { free(malloc(100)); }
void print(void) { puts("working"); }

static void on_signal(int signal) { USE(); }

static void* send_signal(void* unused) {
  pthread_kill(target, SIGUSR1);
  return unused;
}

int main(void) {
  // The signal cannot come yet.
  USE();
  signal(SIGUSR1, on_signal);
  target = pthread_self();
  pthread_t sender;
  pthread_create(&sender, NULL, send_signal, NULL);
  sigset_t blocked, usual;
  sigemptyset(&blocked);
#ifdef BLOCKS
  sigaddset(&blocked, SIGUSR1);
#endif
  pthread_sigmask(SIG_BLOCK, &blocked, &usual);
  USE();
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  pthread_join(sender, NULL);
}
