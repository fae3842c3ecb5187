// Integer operations and built-ins of every width.
// CASE: -O0 -DT=int -DU=unsigned => verified executions=1
// CASE: -O2 -DT=long -DU=uint64_t => verified executions=1
// CASE: -O2 -DT=int8_t -DU=uint8_t => verified executions=1
#include <stdint.h>

#include "against_the_machine.h"

static const T numbers[SAMPLES] = {1, -2, 3, 100, -77, (T)0x7fffffffffffff7f, (T)0x8123456789abcd81, 37};

#define SIGNED(expression) CHECK(T, numbers, expression)
#define UNSIGNED(expression) CHECK(U, numbers, expression)
#define OVERFLOWS(operation) ({ __typeof__(a) r; __builtin_##operation##_overflow(a, b, &r) + 2 * r; })

int main(void)
{
    SIGNED(a + b - (a ^ b) + (a & b) - (a | ~b));
    SIGNED(a * b);
    SIGNED(a / b);
    SIGNED(a % b);
    UNSIGNED(a / b);
    UNSIGNED(a % b);
    SIGNED(a << b);
    SIGNED(a >> b);
    UNSIGNED(a >> b);
    SIGNED((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b));
    UNSIGNED((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b));
    SIGNED((short)a + (unsigned short)b + (long)a + (_Bool)(a & 2));
    SIGNED(a < b ? 5 : 7);
    SIGNED((__int128)a * b - ((__int128)a << 70));
    UNSIGNED(((unsigned __int128)a << 64 | b) >> (b & 127));
    SIGNED((_BitInt(37))a + (_BitInt(37))b > 0);
    SIGNED(OVERFLOWS(add));
    SIGNED(OVERFLOWS(sub));
    SIGNED(OVERFLOWS(mul));
    UNSIGNED(OVERFLOWS(add));
    UNSIGNED(OVERFLOWS(sub));
    UNSIGNED(OVERFLOWS(mul));
    SIGNED(__builtin_elementwise_add_sat(a, b));
    UNSIGNED(__builtin_elementwise_sub_sat(a, b));
    SIGNED(__builtin_elementwise_max(a, b) - __builtin_elementwise_abs(b));
    UNSIGNED(__builtin_elementwise_min(a, b));
    UNSIGNED(__builtin_popcountg(a) + 100 * __builtin_clzg(a) + 10000 * __builtin_ctzg(b));
    UNSIGNED(__builtin_bswap64(a) + __builtin_bswap16(b) + __builtin_bitreverse32(a));
    UNSIGNED(__builtin_rotateleft32(a, b) + __builtin_rotateright64(a, b));
    return 0;
}
