// To the lock-order analysis all forks are one lock, so the length of the cycle has to be found by running.
// CASE: --strategy guided => bug:deadlock runs<=100
#include <pthread.h>

enum { SEATS = 30 };

static pthread_mutex_t forks[SEATS];

static void *dine(void *arg)
{
    long seat = (long)arg;
    pthread_mutex_lock(&forks[seat]);
    pthread_mutex_lock(&forks[(seat + 1) % SEATS]); // BUG
    pthread_mutex_unlock(&forks[(seat + 1) % SEATS]);
    pthread_mutex_unlock(&forks[seat]);
    return NULL;
}

int main(void)
{
    pthread_t threads[SEATS];
    for (long i = 0; i < SEATS; i++)
        pthread_mutex_init(&forks[i], NULL);
    for (long i = 0; i < SEATS; i++)
        pthread_create(&threads[i], NULL, dine, (void *)i);
    for (long i = 0; i < SEATS; i++)
        pthread_join(threads[i], NULL);
}
