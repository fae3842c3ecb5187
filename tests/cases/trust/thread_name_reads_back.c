// Correct: a thread gets back the name that it set.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <string.h>

int main(void) {
  char name[16];
  if (pthread_setname_np(pthread_self(), "worker") != 0) return 0;
  if (pthread_getname_np(pthread_self(), name, sizeof name) != 0) return 0;
  assert(strcmp(name, "worker") == 0);
}
