// Wherever a handler ends the program, the code that it has interrupted still holds its blocks.
// CASE: => verified
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int stage;

static void give_up(int signal) { _exit(0); }

static void* send_signal(void* unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  kill(getpid(), SIGTERM);
  return unused;
}

static void release(char* block) {
  stage++;
  free(block);
}

int main(void) {
  signal(SIGTERM, give_up);
  pthread_t sender;
  pthread_create(&sender, NULL, send_signal, NULL);
  char* first = malloc(8);
  char* second = malloc(8);
  stage++;
  free(first);
  release(second);
  char* third = malloc(8);
  pthread_join(sender, NULL);
  free(third);
}
