// Parameters that the ABI widens or splits, in a file with a header whose unused functions do not compile.
// CASE: --entry old_style => bug:assertion
// CASE: --entry wide => bug:assertion
#include <assert.h>
#include <immintrin.h>

void old_style(small, real)
char small;
float real;
{
    assert(small != -3 || real != 2); // BUG
}

void wide(long double unused, __int128 large, _Complex double pair)
{
    assert(large != (__int128)1 << 100 || __imag__ pair != 2); // BUG
}
