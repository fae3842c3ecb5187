// Five stages, each entered by its own kind of thread and only from the stage before, through one setter.
// Threads that come at the wrong time reset the protocol.
// CASE: --strategy guided --target {file}:38 => bug:target runs<=100
#include <pthread.h>
#include <stddef.h>

enum stage { IDLE, GREETED, KEYED, TRUSTED, OPEN, DRAINING };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static enum stage stage;
int drained;

static void move_to(enum stage next) { stage = next; }

#define TRANSITION(name, from, to)   \
    static void *name(void *arg)     \
    {                                \
        pthread_mutex_lock(&lock);   \
        if (stage == from)           \
            move_to(to);             \
        else                         \
            move_to(IDLE);           \
        pthread_mutex_unlock(&lock); \
        return arg;                  \
    }

TRANSITION(drain, OPEN, DRAINING)
TRANSITION(open_up, TRUSTED, OPEN)
TRANSITION(trust, KEYED, TRUSTED)
TRANSITION(exchange_keys, GREETED, KEYED)
TRANSITION(greet, IDLE, GREETED)

static void *monitor(void *arg)
{
    pthread_mutex_lock(&lock);
    switch (stage) {
    case DRAINING:
        drained++; // BUG
        break;
    default:
        break;
    }
    pthread_mutex_unlock(&lock);
    return arg;
}

int main(void)
{
    void *(*const roles[])(void *) = {monitor, drain, open_up, trust, exchange_keys, greet};
    pthread_t threads[36];
    for (int i = 0; i < 36; i++)
        pthread_create(&threads[i], NULL, roles[i / 6], NULL);
    for (int i = 0; i < 36; i++)
        pthread_join(threads[i], NULL);
}
