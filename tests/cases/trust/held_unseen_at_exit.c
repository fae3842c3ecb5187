// No block is lost while a function in progress may hold it: in a variable, or as an argument to come.
// CASE: => verified
#include <heddle.h>
#include <stdlib.h>

static int quit(void) { exit(0); }

static void take(void* block, int status) { free(block); }

static void relay(void) {
  char* own = malloc(1);
  quit();
}

int main(void) {
  if (heddle_range(0, 1) == 0) relay();
  take(malloc(1), quit());
}
