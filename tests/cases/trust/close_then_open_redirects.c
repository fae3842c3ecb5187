// Correct: open gives the lowest free descriptor, which is 0 after close(0).
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  close(STDIN_FILENO);
  int fd = open("/dev/null", O_RDONLY);
  assert(fd == STDIN_FILENO);
}
