// The kernel fills a buffer when the read ends, and not when it begins.
// CASE: => bug:use-after-free
// CASE: -DFIXED => verified
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int ends[2];

static void* take(void* buffer) { return (void*)read(ends[0], buffer, 1); }  // BUG

int main(void) {
  pipe(ends);
  char* buffer = malloc(1);
  pthread_t thread;
  pthread_create(&thread, NULL, take, buffer);
#ifndef FIXED
  free(buffer);
  buffer = NULL;
#endif
  write(ends[1], "!", 1);
  pthread_join(thread, NULL);
  free(buffer);
}
