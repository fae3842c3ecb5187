// A round of a compare-exchange loop that fails is left out only if the next round overwrites all its stores.
// CASE: --strategy dpor => verified executions=6 runs<=27
// CASE: --strategy dpor -DSOMETIMES => bug:assertion
// CASE: --strategy dpor -DREADS_FIRST => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int top;
static struct node { int below, was_at_bottom; } nodes[4];

static void *push(void *arg)
{
    struct node *node = arg;
    int old;
    do {
        old = atomic_load(&top);
#if defined SOMETIMES
        if (old == 0)
            node->was_at_bottom = 1;
#elif defined READS_FIRST
        node->was_at_bottom = node->was_at_bottom | (old == 0);
#else
        node->was_at_bottom = old == 0;
#endif
        node->below = old;
    } while (!atomic_compare_exchange_strong(&top, &old, (int)(node - nodes)));
    assert(node->was_at_bottom == (node->below == 0)); // BUG
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, push, &nodes[i + 1]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}
