// The assertion fails only if the racing accesses themselves interleave.
#include <assert.h>
#include <pthread.h>

int counter;

static void *count(void *arg)
{
    counter = counter + 1;
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    count(NULL);
    pthread_join(thread, NULL);
    assert(counter == 2);
}
