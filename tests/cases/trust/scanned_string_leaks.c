// Bug: the string that %ms allocates is never freed.
// CASE: => bug:leak
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>

static int has_word(const char *line) {
  char *word;
  return sscanf(line, "%ms", &word) == 1;
}
int main(void) { assert(has_word("hello world")); }
