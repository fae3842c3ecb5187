// Correct: after umask(077), a new file is private.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
  umask(077);
  int fd = open("secret", O_WRONLY | O_CREAT | O_EXCL, 0666);
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) return 0;
  assert((status.st_mode & 077) == 0);
  close(fd);
  unlink("secret");
}
