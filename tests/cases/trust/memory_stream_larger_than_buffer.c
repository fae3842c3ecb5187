// Bug: fmemopen is told 32 bytes for a block of 8, and the text overflows the block.
// CASE: => unproved
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  char *text = malloc(8);
  FILE *out = fmemopen(text, 32, "w");
  fprintf(out, "value=%d", 12345678);
  fclose(out);
  free(text);
}
