// Two threads add to one list. Each works out the room that it needs in one critical section, and
// uses it in the next. After the addAll bug of "Con2colic Testing" (Farzan et al., 2013), Fig. 2.
#include <assert.h>
#include <heddle.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int count = 10, capacity = 20;

static void *add_all(void *arg)
{
    int extra = *(int *)arg;
    pthread_mutex_lock(&mutex);
    int needed = count + extra;
    pthread_mutex_unlock(&mutex);

    pthread_mutex_lock(&mutex);
    if (needed > capacity)
        capacity = 2 * needed;
    assert(capacity >= count + extra);
    count += extra;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void)
{
    int extra = heddle_range(0, 1000);
    pthread_t first, second;
    pthread_create(&first, NULL, add_all, &extra);
    pthread_create(&second, NULL, add_all, &extra);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
