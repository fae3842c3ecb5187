// Bug: fread stores the 12 bytes of a short record in a block of 8.
// CASE: => bug:out-of-bounds
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct record { long key, value; };
int main(void) {
  FILE *file = tmpfile();
  fputs("twelve bytes", file);
  rewind(file);
  struct record *record = malloc(sizeof record);
  if (fread(record, sizeof *record, 1, file) != 1) puts("short file");
  free(record);
  fclose(file);
}
