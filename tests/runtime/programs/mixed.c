// Inputs, the heap, locals, locks, atomics, a race and a library call, for comparing traces.
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int total;
static int racy;
static _Thread_local int own;

static void *work(void *shared) {
  int input = heddle_range(0, 100);
  atomic_int *block = calloc(1, sizeof *block);
  *block = input + own++;
  pthread_mutex_lock(&lock);
  *(atomic_int *)shared += rand() % 7;
  pthread_mutex_unlock(&lock);
  total += *block;
  racy++;
  if (input > 50) puts("large");
  free(block);
  return NULL;
}

int main(void) {
  atomic_int shared = 0;
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, &shared);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  return total > 120;
}
