// Both sums grow fastest when the threads take turns at every step, and main must then look last, though it
// joins neither. Of the 10^11 orders, two get there.
// CASE: --strategy sample => bug:assertion
#include <assert.h>
#include <pthread.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

enum { ROUNDS = 20, LARGEST = 267914296 };

static int sums[2] = {1, 1};

static void *add_other(void *own)
{
    for (int round = 0; round < ROUNDS; round++) {
        __VERIFIER_atomic_begin();
        *(int *)own = sums[0] + sums[1];
        __VERIFIER_atomic_end();
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, add_other, &sums[i]);
    __VERIFIER_atomic_begin();
    assert(sums[0] < LARGEST && sums[1] < LARGEST); // BUG
    __VERIFIER_atomic_end();
    return 0;
}
