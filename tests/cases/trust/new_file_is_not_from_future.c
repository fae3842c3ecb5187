// Correct: a file that was just written is not a day newer than the clock.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  FILE *file = fopen("cache.txt", "w");
  fputs("x", file);
  fclose(file);
  struct stat status;
  if (stat("cache.txt", &status) != 0) return 0;
  assert(status.st_mtime <= time(NULL) + 86400);
}
