// A sieve of N numbers is filled before any thread starts. Then three threads take a lock three times each.
#include <assert.h>
#include <pthread.h>
#include <stdbool.h>

enum { THREADS = 3, ROUNDS = 3 };

bool composite[N];
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int next = 2, primes;

static void *count_primes(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    pthread_mutex_lock(&mutex);
    primes += !composite[next++];
    pthread_mutex_unlock(&mutex);
  }
  return unused;
}

int main(void) {
  for (long i = 2; i * i < N; i++)
    if (!composite[i])
      for (long multiple = i * i; multiple < N; multiple += i) composite[multiple] = true;
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, count_primes, NULL);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert(primes == 4);
  return 0;
}
