// A state that repeats is a hang, whatever its period. A loop that only counts on is not proved to be one.
// CASE: -DSHAPE=1 => bug:hang
// CASE: -DSHAPE=2 => bug:hang
// CASE: -DSHAPE=3 --max-steps 100 => inconclusive
// CASE: -DSHAPE=3 --max-steps 100 --check step-limit => bug:step-limit
#include <heddle.h>

int next[7] = {1, 2, 3, 4, 5, 6, 2};
int phase;
volatile unsigned long rounds;

int main(void) {
  if (heddle_range(0, 1000) != 321) return 0;
#if SHAPE == 1
  for (int at = 0; at != -1; at = next[at]) {}
#elif SHAPE == 2
  while (phase != 9) phase = (phase + 1) % 3;
#else
  for (;;) rounds++;
#endif
}
