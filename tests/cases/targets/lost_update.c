// The assertion is in main, after the joins, and no single write makes it fail.
// CASE: --strategy guided => bug:assertion runs<=40
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 50 };

static atomic_int total;

static void *count(void *arg)
{
    int seen = atomic_load(&total);
    atomic_store(&total, seen + 1);
    return arg;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert(total == THREADS); // BUG
}
