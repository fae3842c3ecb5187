// The target is in another file, behind a function pointer that one thread of many installs, for one input,
// through a pointer parameter; and behind a wait.
// CASE: --strategy guided {dir}/handlers_library.c --target handlers_library.c:11 => bug:target runs<=40
#include <heddle.h>
#include <pthread.h>

typedef void handler(int);
void install(handler **slot, int level);
handler ignore;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;
static handler *on_message = ignore;
static int message;

static void *configure(void *arg)
{
    int level = heddle_range(0, 1000);
    pthread_mutex_lock(&lock);
    install(&on_message, (long)arg == 17 ? level : 0);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *send(void *arg)
{
    pthread_mutex_lock(&lock);
    message = heddle_range(1, 100000);
    pthread_cond_signal(&arrived);
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *receive(void *arg)
{
    pthread_mutex_lock(&lock);
    while (message == 0)
        pthread_cond_wait(&arrived, &lock);
    on_message(message);
    pthread_mutex_unlock(&lock);
    return arg;
}

int main(void)
{
    pthread_t threads[32];
    pthread_create(&threads[30], NULL, receive, NULL);
    for (long i = 0; i < 30; i++)
        pthread_create(&threads[i], NULL, configure, (void *)i);
    pthread_create(&threads[31], NULL, send, NULL);
    for (int i = 0; i < 32; i++)
        pthread_join(threads[i], NULL);
}
