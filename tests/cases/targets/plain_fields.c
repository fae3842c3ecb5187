// Plain accesses are no steps until they have raced. The target is not the first line of its block.
// CASE: --strategy guided --ignore data-race --target {file}:25 => bug:target runs<=15
// CASE: --ignore data-race --target {file}:25 => bug:target
#include <pthread.h>

struct buffer {
    int length;
    int capacity;
    int overflows;
};

static void *fill(void *arg)
{
    struct buffer *buffer = arg;
    buffer->length = 64;
    buffer->capacity = 128;
    return NULL;
}

static void *audit(void *arg)
{
    struct buffer *buffer = arg;
    if (buffer->capacity < buffer->length) {
        int before = buffer->overflows;
        buffer->overflows = before + 1; // BUG
    }
    return NULL;
}

int main(void)
{
    struct buffer buffer = {0};
    pthread_t threads[61];
    for (int i = 0; i < 60; i++)
        pthread_create(&threads[i], NULL, fill, &buffer);
    pthread_create(&threads[60], NULL, audit, &buffer);
    for (int i = 0; i < 61; i++)
        pthread_join(threads[i], NULL);
}
