// A structure may be assigned to itself, and memmove may overlap. The other copies may not.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => inconclusive reason:overlapping
// CASE: -DFAULT=2 => inconclusive reason:overlapping
// CASE: -DFAULT=3 -fno-builtin => inconclusive reason:overlapping
#include <string.h>

struct record {
  long fields[8];
};

static void assign(struct record* to, const struct record* from) { *to = *from; }

int main(void) {
  struct record record = {{0}};
  assign(&record, &record);
  char text[16] = "  word";
  memmove(text, text + 1, 6);
  memcpy(text + 8, text, 8);
  if (FAULT == 1) strcpy(text, text + 1);

  int small[4] = {0, 0, 0, 0};
  if (FAULT >= 2) memcpy(small, small + 1, 3 * sizeof *small);
  return small[0];
}
