// A sleep that is interrupted has not lasted as long as was asked.
// CASE: --faults 1 --fault interrupt => bug:assertion
// CASE: --faults 2 --fault interrupt -DFIXED => verified
#include <assert.h>
#include <time.h>

int main(void) {
  time_t start = time(NULL);
  struct timespec left = {10};
#ifdef FIXED
  while (nanosleep(&left, &left) != 0) continue;
#else
  nanosleep(&left, NULL);
#endif
  assert(time(NULL) - start >= 10);  // BUG
}
