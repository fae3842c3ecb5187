// Bug: the line is freed in the loop, and the next getline writes to the freed block.
// CASE: => bug:use-after-free
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  FILE *file = tmpfile();
  fputs("one\ntwo\n", file);
  rewind(file);
  char *line = NULL;
  size_t room = 0;
  getline(&line, &room, file);
  free(line);
  getline(&line, &room, file);
  fclose(file);
}
