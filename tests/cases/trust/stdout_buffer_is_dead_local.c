// Bug: printf writes to a buffer whose function has returned.
// CASE: => bug:use-after-free
#define _GNU_SOURCE
#include <stdio.h>

static void set_up(void) {
  char buffer[BUFSIZ];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}
int main(void) {
  set_up();
  printf("total %d\n", 3);
}
