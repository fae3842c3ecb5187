// Bug: the buffer given to setvbuf is freed while the stream still writes to it.
// CASE: => bug:use-after-free
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  FILE *log = fopen("log.txt", "w");
  char *buffer = malloc(4096);
  setvbuf(log, buffer, _IOFBF, 4096);
  fputs("start\n", log);
  free(buffer);
  fputs("end\n", log);
  fclose(log);
}
