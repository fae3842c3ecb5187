// No input meets both assumptions, so no execution exists and nothing has been checked.
// CASE: => inconclusive reason:nothing
#include <assert.h>

#include <heddle.h>

int main(void)
{
    int size;
    heddle_input(size);
    heddle_assume(size > 10);
    heddle_assume(size < 5);
    assert(0);
    return 0;
}
