// Bug: snprintf reads the buffer that it writes, which is undefined (glibc loses the prefix).
// CASE: => inconclusive
#define _GNU_SOURCE
#include <stdio.h>

int main(void) {
  char path[64] = "folder";
  snprintf(path, sizeof path, "%s/%s", path, "file");
  puts(path);
}
