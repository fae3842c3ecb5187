// Bug: `sete` writes only the low byte, so a failed exchange that saw 256 or more seems to have succeeded.
// CASE: => bug:assertion
// CASE: -DFIXED => verified
#include <assert.h>

static int exchange(int* place, int expected, int wanted) {
  int result;
  __asm__ volatile("lock; cmpxchgl %3, %1; sete %b0"
                   : "=a"(result), "+m"(*place)
                   : "0"(expected), "r"(wanted)
                   : "memory", "cc");
#ifdef FIXED
  result &= 0xff;
#endif
  return result;
}

int main(void) {
  static int owner = 1000;
  assert(!exchange(&owner, 0, 7));  // BUG
}
