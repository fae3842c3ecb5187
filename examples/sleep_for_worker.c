// The main thread takes a sleep for proof that the worker has finished.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static atomic_bool finished;

static void *work(void *unused)
{
    finished = true;
    return unused;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    usleep(100000);
    assert(finished);
    pthread_join(worker, NULL);
}
