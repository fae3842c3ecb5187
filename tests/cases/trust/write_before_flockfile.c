// Bug: the worker can write before main takes the lock of the stream, and then the assertion fails.
// CASE: => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *journal;
static int result;
static void *work(void *unused) {
  result = 42;
  fputs("done\n", journal);
  return NULL;
}
int main(void) {
  journal = tmpfile();
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  flockfile(journal);
  long size = ftell(journal);
  funlockfile(journal);
  assert(size == 0);
  pthread_join(worker, NULL);
  fclose(journal);
}
