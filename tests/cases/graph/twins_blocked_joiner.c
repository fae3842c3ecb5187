// The creator joins the younger twin first, and gets past that join only if that twin had the first ticket.
// CASE: --strategy graph => bug:assertion
// CASE: --strategy graph -DASSUME => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int tickets;

static void* draw(void* unused) {
  if (tickets++ == 0) return NULL;
#ifdef ASSUME
  heddle_assume(0);
#endif
  exit(0);
}

int main(void) {
  pthread_t twins[2];
  for (int i = 0; i < 2; i++) pthread_create(&twins[i], NULL, draw, NULL);
  pthread_join(twins[1], NULL);
  assert(0);  // BUG
}
