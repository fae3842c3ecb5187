// One definition writes another element in each thread, and the target needs two of those and not a third.
// CASE: --strategy guided --target {file}:23 => bug:target runs<=2000
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>

enum { WORKERS = 32 };

static atomic_int done[WORKERS];
static int key;
int matches;

static void *work(void *arg)
{
    done[(long)arg] = 1;
    return NULL;
}

static void *match(void *arg)
{
    int has_both = done[7] && done[21];
    if (has_both && !done[3] && key == 991)
        matches++; // BUG
    return arg;
}

int main(void)
{
    heddle_input(key);
    pthread_t threads[WORKERS + 1];
    pthread_create(&threads[WORKERS], NULL, match, NULL);
    for (long i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i <= WORKERS; i++)
        pthread_join(threads[i], NULL);
}
