// Floating-point operations, conversions and built-ins.
// CASE: -O0 -DT=float => verified executions=1
// CASE: -O2 -DT=double => verified executions=1
#include <math.h>

#include "against_the_machine.h"

static const T numbers[SAMPLES] = {1.5, -2.5, 0.1, 1e30, -7e-3, 3, 4e9, -123456.789};
static const T oddities[SAMPLES] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, 1e-42, -1};

#define FLOATS(expression) CHECK(T, numbers, expression)
#define ODDITIES(expression) CHECK(T, oddities, expression)

int main(void)
{
    FLOATS(a + b);
    FLOATS(a - b);
    FLOATS(-a * b);
    FLOATS(a / b);
    FLOATS((float)a + (double)b);
    FLOATS((int)a + (long)b);
    FLOATS((unsigned)a);
    FLOATS((T)(short)a + (T)(unsigned long)b);
    FLOATS(floor(a) + ceil(b));
    FLOATS(trunc(a) + round(b) + rint(b));
    FLOATS(copysign(fabs(a), b));
    FLOATS(fmin(a, b) - fmax(a, b));
    ODDITIES((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b));
    ODDITIES(islessgreater(a, b) + 2 * isunordered(a, b));
    ODDITIES(isnan(a) + 2 * isfinite(a) + 4 * isnormal(a) + 8 * !!signbit(a) + 16 * isinf(a));
    return 0;
}
