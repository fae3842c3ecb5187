// A stress test in the usual style: four threads each add to a counter 50,000 times, and the total is checked at the end.
// CASE: => bug:assertion
// CASE: -DFIXED --max-runs 2 => inconclusive executions=1 long_runs=1
// CASE: -DFIXED --max-runs 45 => inconclusive runs_by_sample>=2
// CASE: -DFIXED --strategy sample --max-runs 2 --max-steps 1000 => inconclusive executions=0
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, ROUNDS = 50000 };

atomic_int total;

static void *hammer(void *arg)
{
    for (int i = 0; i < ROUNDS; i++) {
#ifdef FIXED
        total++;
#else
        total = total + 1;
#endif
    }
    return arg;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, hammer, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert(total == THREADS * ROUNDS); // BUG
    return 0;
}
