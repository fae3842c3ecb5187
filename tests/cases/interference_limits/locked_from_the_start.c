// `main` takes the lock before there is another thread, so no step shows it. The worker still has to wait.
// CASE: --strategy interference => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static int setting;

static void *worker(void *arg)
{
    int answer = heddle_range(0, 1000);
    pthread_mutex_lock(&gate);
    assert(setting + answer != 1500); // BUG
    pthread_mutex_unlock(&gate);
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_mutex_lock(&gate);
    pthread_create(&thread, NULL, worker, NULL);
    setting = heddle_range(0, 1000);
    pthread_mutex_unlock(&gate);
    pthread_exit(NULL);
}
