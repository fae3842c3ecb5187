// Bug: two threads print to a reopened stdout in either order, and the test expects one order.
// CASE: => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void *work(void *text) { printf("%s", (char *)text); return NULL; }
int main(void) {
  freopen("out.txt", "w", stdout);
  printf("log:");
  pthread_t a, b;
  pthread_create(&a, NULL, work, "a");
  pthread_create(&b, NULL, work, "b");
  pthread_join(a, NULL);
  pthread_join(b, NULL);
  fflush(stdout);
  char text[16];
  FILE *in = fopen("out.txt", "r");
  fgets(text, sizeof text, in);
  fclose(in);
  assert(strcmp(text, "log:ab") == 0);
}
