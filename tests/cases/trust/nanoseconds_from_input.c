// Whether a timespec is well formed depends on an input.
// CASE: => bug:assertion
// CASE: -DFIXED => verified
#include <assert.h>
#include <heddle.h>
#include <time.h>

int main(void) {
  unsigned short milliseconds;
  heddle_input(milliseconds);
#ifdef FIXED
  const struct timespec duration = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
#else
  const struct timespec duration = {0, milliseconds * 1000000L};
#endif
  assert(nanosleep(&duration, NULL) == 0);  // BUG
  return 0;
}
