// Fails after 100 threads have taken 1,000 steps each.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

atomic_int counter;

static void *count(void *arg)
{
    for (int i = 0; i < 1000; i++)
        atomic_fetch_add(&counter, 1);
    return arg;
}

int main(void)
{
    pthread_t threads[100];
    for (int i = 0; i < 100; i++)
        pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 100; i++)
        pthread_join(threads[i], NULL);
    assert(counter < 100000);
}
