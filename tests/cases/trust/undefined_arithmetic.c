// Shifts, division and abs under the check for overflow.
// CASE: --check signed-overflow -DFAULT=0 => verified
// CASE: --check signed-overflow -DFAULT=1 => bug:signed-overflow
// CASE: --check signed-overflow -DFAULT=2 => bug:signed-overflow
// CASE: --check signed-overflow -DFAULT=3 => bug:signed-overflow
// CASE: --check signed-overflow -DFAULT=4 => bug:signed-overflow
// CASE: --check signed-overflow -DFAULT=4 -fwrapv => verified
// CASE: -DFAULT=3 => verified
#include <heddle.h>
#include <stdlib.h>

volatile long sink;

int main(void) {
  int any;
  heddle_input(any);
  const int count = heddle_range(0, 31);
  sink = 1U << count;
  sink = (unsigned)any << 8;
  sink = 1L << count;
  sink = (any & 0xff) << 23;
  sink = any >> count;
  sink = labs(any);
  sink = (unsigned)(1 << 2) << count;
  if (FAULT == 1) sink = abs(any);           // BUG
  if (FAULT == 2) sink = any / -1;           // BUG
  if (FAULT == 3) sink = 1U >> (count + 1);  // BUG
  if (FAULT == 4) sink = (any & 0xff) << 24;  // BUG
}
