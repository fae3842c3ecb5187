// Correct: /proc/PID/stat of the process itself exists and starts with its id.
// CASE: => inconclusive
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  char path[64];
  int id = 0;
  snprintf(path, sizeof path, "/proc/%d/stat", getpid());
  FILE* file = fopen(path, "r");
  assert(file);
  fscanf(file, "%d", &id);
  assert(id == getpid());
  fclose(file);
}
