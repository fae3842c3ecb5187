// A program that sees something new in each run is told so, and is not `verified`.
// CASE: --strategy dpor => inconclusive
#include <heddle.h>
#include <stdio.h>

int matches;

int main(void) {
  char unique[9];
  fgets(unique, sizeof unique, fopen("/proc/sys/kernel/random/uuid", "r"));
  for (int i = 0; i < 8; i++)
    if (heddle_range(0, 255) == unique[i]) matches++;
  return 0;
}
