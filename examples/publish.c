// One thread publishes a result, and sets a flag. With relaxed orders, another thread can see the flag and
// still read the old result. -DORDERED fixes that.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifdef ORDERED
#define PUBLISH memory_order_release
#define OBSERVE memory_order_acquire
#else
#define PUBLISH memory_order_relaxed
#define OBSERVE memory_order_relaxed
#endif

static atomic_int result, ready;

static void *compute(void *arg)
{
    atomic_store_explicit(&result, 42, memory_order_relaxed);
    atomic_store_explicit(&ready, 1, PUBLISH);
    return arg;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, compute, NULL);
    if (atomic_load_explicit(&ready, OBSERVE)) {
        int seen = atomic_load_explicit(&result, memory_order_relaxed);
        assert(seen == 42);
    }
    pthread_join(worker, NULL);
}
