// Bug: `previous` points to the variable of the round before, whose lifetime has ended.
// CASE: => bug:use-after-free
#include <stddef.h>

int main(void) {
  const int* previous = NULL;
  int rises = 0;
  for (int i = 0; i < 3; i++) {
    const int current = i * i;
    if (previous != NULL && *previous < current) rises++;  // BUG
    previous = &current;
  }
  return rises > 2;
}
