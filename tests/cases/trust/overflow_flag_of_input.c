// Bug: a large input sets FE_OVERFLOW, and the assertion fails.
// CASE: => unproved
#define _GNU_SOURCE
#include <assert.h>
#include <fenv.h>
#include <heddle.h>

int main(void) {
  int n = heddle_range(0, 1000);
  feclearexcept(FE_ALL_EXCEPT);
  volatile double product = n * 1e306;
  assert(!fetestexcept(FE_OVERFLOW));
}
