// Bug: two threads call putchar_unlocked with no flockfile.
// CASE: => bug:data-race
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

static void* work(void* unused) { putchar_unlocked('.'); return 0; }
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, work, 0);
  work(0);
  pthread_join(t, 0);
}
