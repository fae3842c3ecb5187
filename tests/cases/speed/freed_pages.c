// A run frees 130 MB, whose pages go back to the kernel. The live blocks among them keep their content, and a
// dangling pointer is still caught.
// CASE: --memory 100M => verified
// CASE: --memory 100M -DDANGLING => bug:use-after-free
// CASE: --memory 100M -DHOARDING => inconclusive reason:--memory
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 6000, KEPT_EVERY = 50 };

char *volatile blocks[ROUNDS];

static size_t size_of(int round) { return round % 3 == 0 ? 64 * 1024 + round : round % 700 + 1; }

static void *churn(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    blocks[i] = malloc(size_of(i));
    memset(blocks[i], i | 1, size_of(i));
#ifndef HOARDING
    if (i > 0 && (i - 1) % KEPT_EVERY != 0) free(blocks[i - 1]);
#endif
  }
  for (int i = 0; i < ROUNDS; i += KEPT_EVERY)
    assert(blocks[i][0] == (char)(i | 1) && blocks[i][size_of(i) - 1] == (char)(i | 1));
#ifdef DANGLING
  return (void *)(long)blocks[ROUNDS / 2 + 3][5000];  // BUG
#endif
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, churn, NULL);
  pthread_join(thread, NULL);
  return 0;
}
