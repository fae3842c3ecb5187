// CHECK computes an expression in `a` and `b` on each pair of samples, then on a pair that an input picks,
// and asserts that the two agree. That is `verified` only if the shadow means what the machine does: a lost
// shadow makes the solver predict a failure that no run confirms.
#include <assert.h>
#include <heddle.h>
#include <string.h>

enum { SAMPLES = 8 };

#define CHECK(type, samples, expression)                                       \
    do {                                                                       \
        type a, b;                                                             \
        __typeof__(expression) expected[SAMPLES], got;                         \
        for (int i = 0; i < SAMPLES; i++) {                                    \
            a = samples[i], b = samples[(3 * i + 1) % SAMPLES];                \
            expected[i] = (expression);                                        \
        }                                                                      \
        int pick = heddle_range(0, SAMPLES - 1);                               \
        a = samples[pick], b = samples[(3 * pick + 1) % SAMPLES];              \
        got = (expression);                                                    \
        const __typeof__(expression) wanted = expected[pick];                  \
        assert(memcmp(&got, &wanted, sizeof got) == 0);                        \
    } while (0)
