// A thread fills and frees N blocks of 64 KB, one after another.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 64 * 1024 };

char *volatile block;

static void *churn(void *unused) {
  for (int i = 0; i < N; i++) {
    block = malloc(SIZE);
    memset(block, i, SIZE);
    free(block);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, churn, NULL);
  pthread_join(thread, NULL);
  return 0;
}
