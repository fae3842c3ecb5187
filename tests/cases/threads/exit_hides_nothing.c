// What a thread could do before `exit`, a return from main or a failed assumption is still found.
// CASE: -DEND=exit(0) => bug:assertion
// CASE: -DEND=return(0) => bug:assertion
// CASE: -DEND=heddle_assume(input!=77) => bug:assertion
#include <heddle.h>
#include <pthread.h>
#include <stdlib.h>

static int input;

static void *check(void *unused) {
  heddle_assert(input != 77);  // BUG
  return unused;
}

int main(void) {
  heddle_input(input);
  pthread_t thread;
  pthread_create(&thread, NULL, check, NULL);
  END;
}
