// A loop up to an input that is known, so one run holds a long chain of branches with no other side.
// The search must still stop when its time is up.
// CASE: --time 1 => clean
#include <heddle.h>

int main(void)
{
    unsigned blocks;
    heddle_input(blocks);
    heddle_assume(blocks == 30000);
    unsigned sum = 0;
    for (unsigned i = 0; i < blocks; i++)
        sum += i;
    return sum == 0;
}
