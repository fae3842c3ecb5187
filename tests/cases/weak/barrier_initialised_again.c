// Only a stale read leads to the second initialisation, which POSIX leaves undefined.
// CASE: => inconclusive reason:again
// CASE: --memory-model sc => verified
// CASE: -DDESTROYS => verified
#include <pthread.h>
#include <stdatomic.h>

atomic_int size, is_sized;
pthread_barrier_t barrier;

static void *publish(void *unused) {
    atomic_store_explicit(&size, 2, memory_order_relaxed);
    atomic_store_explicit(&is_sized, 1, memory_order_relaxed);
    return unused;
}

int main(void) {
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t thread;
    pthread_create(&thread, NULL, publish, NULL);
    if (atomic_load_explicit(&is_sized, memory_order_relaxed) && atomic_load_explicit(&size, memory_order_relaxed) == 0) {
#ifdef DESTROYS
        pthread_barrier_destroy(&barrier);
#endif
        pthread_barrier_init(&barrier, NULL, 1);
    }
    pthread_join(thread, NULL);
}
