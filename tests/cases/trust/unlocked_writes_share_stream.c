// Bug: two threads call fputs_unlocked on one stream with no lock, which is a data race.
// CASE: => bug:data-race
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *out;
static void *work(void *text) { fputs_unlocked(text, out); return NULL; }
int main(void) {
  out = tmpfile();
  pthread_t a, b;
  pthread_create(&a, NULL, work, "first\n");
  pthread_create(&b, NULL, work, "second\n");
  pthread_join(a, NULL);
  pthread_join(b, NULL);
  fclose(out);
}
