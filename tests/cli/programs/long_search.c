// A search of a known size that takes a while: N threads take one lock in any order, and each branches on an
// input, which makes N! * 2^N executions. Each run also counts to DELAY.
//
// -DNESTED: unless thread 0 is first, each leaves its branch to a thread of its own. Workers then meet and
// number those in different orders.
// -DLATE_RACE, -DLATE_BUG: only one execution has a race, or fails.
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdint.h>

#ifndef N
#define N 5
#endif
#ifndef NESTED
#define NESTED 0
#endif
#ifndef DELAY
#define DELAY 0
#endif

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int inputs[N];
static int entered, first, rare_steps, racy;

static void *decide(void *number)
{
    const int me = (int)(intptr_t)number;
    // The rare execution takes the threads in an order that is far from both the first and the last tried.
    const int is_rare_place = me == (entered++ + N / 2) % N;
    if (inputs[me] > 100)
        rare_steps += is_rare_place;
    return NULL;
}

static void *enter(void *number)
{
    pthread_mutex_lock(&lock);
    if (entered == 0)
        first = (int)(intptr_t)number;
    if (NESTED && first != 0) {
        pthread_t helper;
        pthread_create(&helper, NULL, decide, number);
        pthread_join(helper, NULL);
    } else {
        decide(number);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *race(void *unused)
{
    racy++;
    return unused;
}

static void delay(void)
{
    unsigned noise = 1;
    for (int i = 0; i < DELAY; i++)
        noise = noise * noise + i;
    static volatile unsigned sink;
    sink = noise;
}

int main(void)
{
    pthread_t threads[N];
    heddle_input(inputs);
    delay();
    for (intptr_t i = 0; i < N; i++)
        pthread_create(&threads[i], NULL, enter, (void *)i);
    for (int i = 0; i < N; i++)
        pthread_join(threads[i], NULL);
#ifdef LATE_BUG
    assert(rare_steps != N);
#endif
#ifdef LATE_RACE
    if (rare_steps == N) {
        pthread_create(&threads[0], NULL, race, NULL);
        race(NULL);
        pthread_join(threads[0], NULL);
    }
#endif
    return 0;
}
