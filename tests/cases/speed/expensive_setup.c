// A sieve of four million numbers is filled before any thread starts, the same way each time.
// Then three threads take a lock three times each, in 1,680 orders.
// A search that filled the sieve in each run would need minutes.
// CASE: --without symmetry => verified executions>=1680
// CASE: --strategy flip => verified
// CASE: --strategy sample --max-runs 2000 => inconclusive executions=2000
#include <assert.h>
#include <pthread.h>
#include <stdbool.h>

enum { LIMIT = 4000000, THREADS = 3, ROUNDS = 3 };

bool composite[LIMIT];
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int next = 2, primes;

static void fill_sieve(void)
{
    for (long i = 2; i * i < LIMIT; i++)
        if (!composite[i])
            for (long multiple = i * i; multiple < LIMIT; multiple += i)
                composite[multiple] = true;
}

static void *count_primes(void *arg)
{
    for (int i = 0; i < ROUNDS; i++) {
        pthread_mutex_lock(&mutex);
        primes += !composite[next++];
        pthread_mutex_unlock(&mutex);
    }
    return arg;
}

int main(void)
{
    fill_sieve();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_primes, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert(primes == 4);
    return 0;
}
