// Calls into one binary library conflict, so both orders of two calls of rand() are tried.
// CASE: => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void *draw(void *slot) {
  *(int *)slot = rand();
  return NULL;
}

int main(void) {
  int first = rand(), theirs, mine;
  srand(1);
  pthread_t thread;
  pthread_create(&thread, NULL, draw, &theirs);
  draw(&mine);
  pthread_join(thread, NULL);
  assert(mine == first);  // BUG
  return 0;
}
