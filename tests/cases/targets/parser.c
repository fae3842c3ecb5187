// No threads: the inputs reach the branch only through a local counter and a function's result.
// CASE: --strategy guided --target {file}:33 => bug:target runs<=200
// CASE: --strategy guided --target {file}:1 => error
// CASE: --strategy guided --target elsewhere.c:33 => error
// CASE: --strategy guided --target {file} => error
#include <heddle.h>

int nested;

static int is_opening(char c)
{
    switch (c) {
    case '(':
    case '[':
        return 1;
    default:
        return 0;
    }
}

int main(void)
{
    char text[24];
    heddle_input(text);
    int depth = 0;
    for (int i = 0; i < 24; i++) {
        if (is_opening(text[i]))
            depth++;
        else if (text[i] == ';')
            break;
    }
    if (depth == 19)
        nested = 1; // BUG
}
