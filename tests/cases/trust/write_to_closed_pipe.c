// Bug: the reader may close its end first, and then SIGPIPE kills the program.
// CASE: => bug:crash
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static int ends[2];
static void *quit(void *unused) { close(ends[0]); return NULL; }
int main(void) {
  pipe(ends);
  pthread_t reader;
  pthread_create(&reader, NULL, quit, NULL);
  write(ends[1], "x", 1);  // BUG
  pthread_join(reader, NULL);
}
