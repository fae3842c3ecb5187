// A program may assign to `stdin`. libc stays libc, so its calls do not excuse a race.
// CASE: => bug:data-race
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int count;

static void *work(void *unused) {
  count++; // BUG
  rand();
  count++; // BUG
  return unused;
}

int main(void) {
  stdin = fopen("/dev/null", "r");
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  work(NULL);
  pthread_join(thread, NULL);
}
