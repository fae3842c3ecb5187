// longjmp ends the blocks and the functions that it leaves, and no others.
// CASE: -DKEPT=outer => verified
// CASE: -DKEPT=inner => bug:use-after-free
// CASE: -O2 -DKEPT=deep => bug:use-after-free
#include <setjmp.h>

static jmp_buf on_error;
static int *volatile outer, *volatile inner, *volatile deep;

static void give_up(void) {
  int value = 0;
  deep = &value;
  longjmp(on_error, 1);
}

int main(void) {
  int value = 0;
  outer = &value;
  for (volatile int round = 0; round < 2; round++) {
    if (setjmp(on_error) == 0) {
      int nested = 0;
      inner = &nested;
      value += *inner;
      give_up();
    }
  }
  return *KEPT;  // BUG
}
