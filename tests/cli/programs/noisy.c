// The failure needs the checker to run while the writer is half way. All else is noise.
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>

atomic_int noise, busy;
int low, high, unused;

static void make_noise(void)
{
    for (int i = 0; i < 5; i++)
        noise++;
}

static void *bystander(void *arg)
{
    make_noise();
    return arg;
}

static void *writer(void *arg)
{
    make_noise();
    busy = 1;
    make_noise();
    busy = 0;
    return arg;
}

static void *checker(void *arg)
{
    make_noise();
    assert(!(low < -1000 && high >= 70000 && busy));
    return arg;
}

int main(void)
{
    heddle_input(low);
    heddle_input(high);
    heddle_input(unused);
    void *(*roles[])(void *) = {bystander, writer, bystander, checker};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, roles[i], NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}
