// Correct: open-file-description locks exclude the two threads from each other.
// CASE: => verified
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static int count;
static void* work(void* unused) {
  int fd = open("lock", O_RDWR | O_CREAT, 0600);
  struct flock lock = {.l_type = F_WRLCK};
  if (fcntl(fd, F_OFD_SETLK, &lock) == 0) count++;
  close(fd);
  return 0;
}
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, work, 0);
  work(0);
  pthread_join(t, 0);
}
