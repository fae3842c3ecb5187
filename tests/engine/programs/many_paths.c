// A million paths.
#include <heddle.h>

static volatile int taken;

int main(void) {
  for (int i = 0; i < 20; i++)
    if (heddle_range(0, 1000) > 100) taken++;
}
