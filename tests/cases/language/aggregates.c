// Vectors, bit-fields, and structures that are passed and returned in each of the ABI's ways.
// CASE: -O0 => verified
// CASE: -O2 => verified
#include <stdarg.h>

#include "against_the_machine.h"

typedef int four_ints __attribute__((vector_size(16)));
typedef short eight_shorts __attribute__((vector_size(16)));

struct bits { unsigned low : 3; int middle : 14; unsigned high : 7; };
struct in_registers { long whole; float halves[2]; };
struct in_memory { long parts[5]; };

static const int numbers[SAMPLES] = {1, -2, 3, 100, -77, 0x7fffff7f, -0x789abcd, 37};

static int lanes(int a, int b)
{
    four_ints v = {a, b, 5, a ^ b};
    v += __builtin_shufflevector(v, v, 3, 2, 1, 0) & (v > b);
    v[b & 3] = 9;
    return __builtin_reduce_xor(v) + ((eight_shorts)v)[3] + v[a & 3];
}

static int fields(int a, int b)
{
    struct bits bits = {.high = 5};
    bits.low = a;
    bits.middle = b;
    return bits.low + bits.middle + bits.high;
}

static struct in_registers swap_halves(struct in_registers s)
{
    return (struct in_registers){s.whole + 1, {s.halves[1], s.halves[0]}};
}

static struct in_memory rotate(struct in_memory s)
{
    s.parts[0] = s.parts[4];
    return s;
}

static long sum(int count, ...)
{
    va_list list, copy;
    va_start(list, count);
    va_copy(copy, list);
    long total = 0;
    while (count-- > 0)
        total = 3 * total + va_arg(copy, int);
    total += va_arg(copy, double) > 0;
    total += va_arg(copy, struct in_memory).parts[3];
    total += va_arg(copy, long);
    va_end(copy);
    va_end(list);
    return total;
}

static int on_the_stack(int a, int length)
{
    int total = 0;
    for (int round = 0; round < 3; round++) {
        int cells[length + round];
        cells[length - 1] = a + round;
        total += cells[length - 1];
    }
    return total;
}

int main(void)
{
    CHECK(int, numbers, lanes(a, b));
    CHECK(int, numbers, fields(a, b));
    CHECK(int, numbers, swap_halves((struct in_registers){a, {b, 2}}));
    CHECK(int, numbers, rotate((struct in_memory){{1, a, 3, 4, b}}));
    CHECK(int, numbers, sum(7, a, 2, 3, 4, b, a, b, (double)a, (struct in_memory){{0, 0, 0, b}}, (long)a));
    CHECK(int, numbers, on_the_stack(a, 4));
    return 0;
}
