// Has a race that shows at once, and more schedules than any search will finish.
#include <pthread.h>
#include <stdatomic.h>

int racy;
atomic_int counter;

static void *work(void *arg)
{
    racy = 1;
    for (int i = 0; i < 20; i++)
        atomic_fetch_add(&counter, 1);
    return arg;
}

int main(void)
{
    pthread_t threads[6];
    for (int i = 0; i < 6; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
}
