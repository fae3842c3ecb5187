// Bug: one part given to writev has been freed.
// CASE: => bug:use-after-free
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

int main(void) {
  int fd = open("out.txt", O_WRONLY | O_CREAT, 0600);
  char* body = strdup("body\n");
  struct iovec parts[] = {{"head\n", 5}, {body, 5}};
  free(body);
  writev(fd, parts, 2);
  close(fd);
}
