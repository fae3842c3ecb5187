// A test with no framework: it reports a lost update by printing FAILED and returning 1, as CTest and Automake expect.
// CASE: => unproved
// CASE: -DALWAYS => unproved
// CASE: --check exit-status => bug:exit-status
// CASE: --ignore exit-status => verified
// CASE: -DFIXED => verified
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#ifdef ALWAYS
enum { EXPECTED = 3 };
#else
enum { EXPECTED = 2 };
#endif

atomic_int hits;

static void *count_hit(void *arg)
{
#ifdef FIXED
    hits++;
#else
    hits = hits + 1;
#endif
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, count_hit, NULL);
    count_hit(NULL);
    pthread_join(thread, NULL);
    if (hits != EXPECTED) {
        fprintf(stderr, "FAILED: %d hits\n", hits);
        return 1;
    }
    return 0;
}
