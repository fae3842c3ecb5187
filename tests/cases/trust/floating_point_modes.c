// Only an input that meets another mode is a gap, wherever its result is used.
// CASE: -lm -DWAY=0 => verified
// CASE: -lm -DWAY=1 => inconclusive
// CASE: -lm -DWAY=2 => inconclusive
#include <assert.h>
#include <fenv.h>
#include <heddle.h>
#include <xmmintrin.h>

int main(void) {
  float tiny;
  heddle_input(tiny);
  heddle_assume(tiny >= 0 && tiny < 1e-10f);
  if (WAY == 2) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  fesetround(WAY == 1 ? FE_UPWARD : FE_TONEAREST);
  const float sum = 1.0f + tiny;
  fesetround(FE_TONEAREST);
  assert(sum <= 2.0f);
}
