// The other thread's write has to come in the middle of the trace, between a test and its use. With no
// target given, the assertion is one.
// CASE: --strategy guided => bug:assertion runs<=60
// CASE: --strategy guided --max-runs 300 -DFIXED => inconclusive
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int generation;

static int current_generation(void)
{
    pthread_mutex_lock(&lock);
    int result = generation;
    pthread_mutex_unlock(&lock);
    return result;
}

static void *rebuild(void *arg)
{
    pthread_mutex_lock(&lock);
    generation++;
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *warm_up(void *arg)
{
    if (current_generation() != 0)
        return arg;
    pthread_mutex_lock(&lock);
#ifdef FIXED
    if (generation == 0)
#endif
        assert(generation < 7); // BUG
    pthread_mutex_unlock(&lock);
    return arg;
}

int main(void)
{
    pthread_t threads[41];
    for (int i = 0; i < 40; i++)
        pthread_create(&threads[i], NULL, rebuild, NULL);
    pthread_create(&threads[40], NULL, warm_up, NULL);
    for (int i = 0; i < 41; i++)
        pthread_join(threads[i], NULL);
}
