// Two threads are the first to follow two input pointers, which race only if they are aliases.
// CASE: => bug:data-race
// CASE: -DDISTINCT => verified
#include <heddle.h>
#include <pthread.h>
#include <stddef.h>

struct counter {
    int hits;
};

static struct {
    struct counter *first, *second;
} pair;

static void *hit(void *counter)
{
    if (((struct counter *)counter)->hits == 41) // BUG
        ((struct counter *)counter)->hits++; // BUG
    return NULL;
}

int main(void)
{
    heddle_input(pair);
    heddle_assume(pair.first != NULL && pair.second != NULL);
#ifdef DISTINCT
    heddle_assume(pair.first != pair.second);
#endif
    pthread_t other;
    pthread_create(&other, NULL, hit, pair.first);
    hit(pair.second);
    pthread_join(other, NULL);
    return 0;
}
