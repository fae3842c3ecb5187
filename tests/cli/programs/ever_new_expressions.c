// Each path builds a long expression that no other does, so the solver's memory grows with every run.
#include <heddle.h>

int main(void)
{
    unsigned char bits[BITS];
    unsigned seed, path = 1;
    heddle_input(bits);
    heddle_input(seed);
    for (int i = 0; i < BITS; i++) {
        path *= 2;
        if (bits[i] > 7)
            path++;
    }
    for (unsigned i = 0; i < 500; i++)
        seed = (seed ^ (path * 1000 + i)) * 3;
    heddle_assume((seed | 1) != 0);
}
