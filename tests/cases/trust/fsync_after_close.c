// Bug: the file may be closed before the flusher syncs it, and then fsync fails.
// CASE: => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static int fd;
static void *flush(void *unused) {
  int result = fsync(fd);
  assert(result == 0);  // BUG
  return NULL;
}
int main(void) {
  fd = open("journal", O_WRONLY | O_CREAT, 0600);
  pthread_t flusher;
  pthread_create(&flusher, NULL, flush, NULL);
  write(fd, "x", 1);
  close(fd);
  pthread_join(flusher, NULL);
}
