// The thread with the target waits at a semaphore, where no branch tells who must go first. Any other thread
// that runs meanwhile spoils the condition.
// CASE: --strategy guided --target {file}:34 => bug:target runs<=200
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static sem_t gate;
static atomic_int level;
int peaks;

static void *raise_level(void *arg)
{
    level += 3;
    return arg;
}

static void *reset_level(void *arg)
{
    level = 0;
    return arg;
}

static void *open_gate(void *arg)
{
    sem_post(&gate);
    return arg;
}

static void *watch(void *arg)
{
    sem_wait(&gate);
    if (level == 36)
        peaks++; // BUG
    return arg;
}

int main(void)
{
    pthread_t threads[62];
    sem_init(&gate, 0, 0);
    pthread_create(&threads[60], NULL, watch, NULL);
    for (int i = 0; i < 60; i += 2) {
        pthread_create(&threads[i], NULL, raise_level, NULL);
        pthread_create(&threads[i + 1], NULL, reset_level, NULL);
    }
    pthread_create(&threads[61], NULL, open_gate, NULL);
    for (int i = 0; i < 62; i++)
        pthread_join(threads[i], NULL);
}
