// Bug: the caller must free the buffer of open_memstream, and does not.
// CASE: => bug:leak
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t measure(int n) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fprintf(out, "%d", n);
  fclose(out);
  return size;
}
int main(void) { assert(measure(123) == 3); }
