// Option parsers reorder and cut up their arguments. Each run must find them as they were.
// CASE: -- first second => verified executions=2
#include <assert.h>
#include <heddle.h>

int main(int count, char **arguments)
{
    assert(count == 3 && arguments[1][0] == 'f' && arguments[2][0] == 's');
    arguments[2][0] = 'x';
    arguments[1] = arguments[2];
    if (heddle_range(0, 1))
        return 1;
    return 0;
}
