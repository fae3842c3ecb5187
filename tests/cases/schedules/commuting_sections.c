// Atomic sections conflict only through the memory that they touch, unless data races are sought. `middle`
// lies between the two variables of the other sections, and still has nothing to do with them.
// CASE: --strategy dpor --ignore data-race => verified exhaustive_executions=4
// CASE: --strategy flip --ignore data-race => verified
// CASE: --strategy dpor => verified exhaustive_executions=24
// CASE: --strategy dpor --ignore data-race -DTHROUGH_POINTER => bug:assertion
// CASE: --strategy dpor --ignore data-race -DWITHOUT_SECTION => bug:assertion
// CASE: --strategy dpor --ignore data-race -DWITH_TRYLOCK => bug:assertion
#include <assert.h>
#include <pthread.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

static struct { int low, middle, high; } shared;
static int seen_early;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *ends(void *arg)
{
    __VERIFIER_atomic_begin();
    shared.low++;
    shared.high++;
#ifdef WITH_TRYLOCK
    (void)pthread_mutex_trylock(&mutex);
#endif
    __VERIFIER_atomic_end();
    return arg;
}

static void *middle(void *first)
{
#ifdef WITHOUT_SECTION
    if (first == NULL && shared.high == 0)
        seen_early = 1;
#endif
    __VERIFIER_atomic_begin();
#ifdef THROUGH_POINTER
    // Only when the two run in the unusual order does this section reach any further.
    int *place = first != NULL && shared.middle == 1 ? &shared.high : &shared.middle;
    if (place == &shared.high && *place == 0)
        seen_early = 1;
#endif
#ifdef WITH_TRYLOCK
    if (first == NULL && pthread_mutex_trylock(&mutex) == 0)
        seen_early = 1;
#endif
    shared.middle++;
    __VERIFIER_atomic_end();
    return first;
}

int main(void)
{
    pthread_t threads[4];
    pthread_create(&threads[0], NULL, ends, NULL);
    pthread_create(&threads[1], NULL, ends, NULL);
    pthread_create(&threads[2], NULL, middle, threads);
    pthread_create(&threads[3], NULL, middle, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    assert(shared.low == 2 && shared.middle == 2 && shared.high == 2);
    assert(!seen_early); // BUG
}
