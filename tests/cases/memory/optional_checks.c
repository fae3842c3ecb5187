// Uninitialised data and signed overflow are findings only when asked for. Copying such data, or packing a
// bit-field beside it, is not a use.
// CASE: => verified
// CASE: --check uninitialized-read => verified
// CASE: --check uninitialized-read -DON_HEAP => bug:uninitialized-read
// CASE: --check uninitialized-read -DIN_LOCAL => bug:uninitialized-read
// CASE: --check signed-overflow => bug:signed-overflow
// CASE: --check exit-status => bug:exit-status
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

struct record {
  unsigned set : 3, unset : 5;
  int other;
};

int sink;

int main(void) {
  int input;
  heddle_input(input);
  struct record *record = malloc(sizeof *record);
  record->set = 5;
  struct record copy = *record;
  free(record);
  char text[8];
  snprintf(text, sizeof text, "%d", 7);
  if (copy.set != 5 || text[0] != '7') abort();

  int local;
  if (input != 4242) local = 1;
#if defined ON_HEAP
  if (input == 4242 && copy.unset == 1) sink = 1;
#elif defined IN_LOCAL
  if (local == 1) sink = 1;
#endif
  sink = input + 1000;
  return input == 99;
}
