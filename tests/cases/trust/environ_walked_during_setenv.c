// Bug: one thread walks environ while another adds a variable, which moves the array.
// CASE: => inconclusive
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void* work(void* unused) { setenv("MODE", "fast", 1); return 0; }
int main(void) {
  pthread_t t;
  int n = 0;
  pthread_create(&t, 0, work, 0);
  for (char** e = environ; *e; e++) n++;
  pthread_join(t, 0);
}
