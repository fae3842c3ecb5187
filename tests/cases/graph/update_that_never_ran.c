// An update that is revisited into an inconsistent graph has no run, and yet revisits the observer's load.
// CASE: --strategy graph --memory-model sc => verified
// CASE: --strategy graph => verified
// CASE: --strategy graph -DFORBIDDEN=122 => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef FORBIDDEN
#define FORBIDDEN 1
#endif

atomic_int cell;

static void *observe(void *unused) {
    if (atomic_load_explicit(&cell, memory_order_relaxed) == 2)
        assert(atomic_load_explicit(&cell, memory_order_relaxed) != FORBIDDEN); // BUG
    return unused;
}

static void *store_twice(void *unused) {
    atomic_store_explicit(&cell, 1, memory_order_relaxed);
    atomic_store_explicit(&cell, 2, memory_order_relaxed);
    return unused;
}

static void *store_and_add(void *unused) {
    atomic_store_explicit(&cell, 5, memory_order_relaxed);
    atomic_fetch_add_explicit(&cell, 20, memory_order_relaxed);
    return unused;
}

static void *add(void *unused) {
    atomic_fetch_add_explicit(&cell, 100, memory_order_relaxed);
    return unused;
}

int main(void) {
    void *(*routines[])(void *) = {observe, store_twice, store_and_add, add};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, routines[i], NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
