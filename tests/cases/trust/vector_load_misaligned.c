// Bug: `_mm_load_ps` needs an address that is a multiple of 16, and faults on any other.
// CASE: -DSTRIDE=6 => bug:crash
// CASE: -DSTRIDE=heddle_range(4,9) => bug:crash
// CASE: -DSTRIDE=8 => verified
#include <heddle.h>
#include <stdlib.h>
#include <xmmintrin.h>

static float out[4];

static void twice(const float* row) {
  const __m128 values = _mm_load_ps(row);  // BUG
  _mm_storeu_ps(out, _mm_add_ps(values, values));
}

int main(void) {
  float* matrix = calloc(12, sizeof *matrix);
  for (int row = 0; row < 2; row++) twice(matrix + STRIDE * row);
  free(matrix);
}
