// The optimiser would keep each of these locals in a register, and lose the fault with it.
// CASE: -DOUT_OF_BOUNDS => bug:out-of-bounds
// CASE: -DOUT_OF_SCOPE => bug:use-after-free
// CASE: -DUNINITIALIZED --check uninitialized-read => bug:uninitialized-read
// CASE: -DOVERFLOW --check signed-overflow => bug:signed-overflow
// CASE: -DDIVISION => bug:division-by-zero
// CASE: --check uninitialized-read --check signed-overflow => verified
#include <heddle.h>

int main(void)
{
    int input = heddle_range(0, 10);
    int pair[2] = {1, 2};
    int *pointer = pair;
    int late;
    if (input != 7)
        late = 1;
#if defined(OUT_OF_BOUNDS)
    pointer[2] = 3; // BUG
#elif defined(OUT_OF_SCOPE)
    {
        int inner = 4;
        pointer = &inner;
    }
#elif defined(OVERFLOW)
    int unused = 2147483640 + input; // BUG
#elif defined(DIVISION)
    int unused = 100 / (input - 3); // BUG
#endif
#ifndef UNINITIALIZED
    late = 1;
#endif
    if (late == *pointer) // BUG
        return 0;
    return 1;
}
