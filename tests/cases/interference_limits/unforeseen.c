// Once the reader has taken `ready` from the writer, its read of `value` is interfered with too, though no
// scenario planned that. A bound of one interference has to stop it there.
// CASE: --strategy interference --interferences 1 => inconclusive k<=1
// CASE: --strategy interference --interferences 2 => bug:assertion k<=2
// CASE: --strategy interference --without cores --without deduplication --without priority => bug:assertion k<=2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready, value;

static void *writer(void *arg)
{
    atomic_store(&value, 7);
    atomic_store(&ready, 1);
    return arg;
}

static void *reader(void *arg)
{
    if (atomic_load(&ready))
        assert(atomic_load(&value) != 7); // BUG
    return arg;
}

int main(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, reader, NULL);
    pthread_create(&second, NULL, writer, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    return 0;
}
