// N threads each add their number to a sum, under a lock.
#include <assert.h>
#include <pthread.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
long sum;

static void *add(void *number) {
  pthread_mutex_lock(&mutex);
  sum += (long)number;
  pthread_mutex_unlock(&mutex);
  return NULL;
}

int main(void) {
  static pthread_t threads[N];
  for (long i = 0; i < N; i++) pthread_create(&threads[i], NULL, add, (void *)(i + 1));
  for (long i = 0; i < N; i++) pthread_join(threads[i], NULL);
  assert(sum == N * (N + 1L) / 2);
  return 0;
}
