// Other tools warn of two races, a cycle of locks, a division and a constant here. The race on `settings`
// is not real.
// CASE: --warnings {dir}/warned_race.log -DANY_REQUEST => bug:data-race runs<=10
// CASE: --warnings {dir}/warned_locks.log -DANY_REQUEST -DLOCKS => bug:deadlock runs<=10
// CASE: --warnings {dir}/warned.sarif -DDIVIDES => bug:division-by-zero
// CASE: --warnings {dir}/warned.sarif --max-runs 200 => inconclusive
// CASE: --warnings {file} => error
// CASE: --warnings {dir}/warned.sarif --strategy dpor => error
#include <heddle.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, log_lock = PTHREAD_MUTEX_INITIALIZER;
static int hits, settings, workers = 1, request;
int average;

static void *serve(void *arg)
{
    pthread_mutex_lock(&lock);
    hits += settings;
    pthread_mutex_lock(&log_lock);
    pthread_mutex_unlock(&log_lock);
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *retire(void *arg)
{
    pthread_mutex_lock(&lock);
#ifdef DIVIDES
    workers = 0;
#endif
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *report(void *arg)
{
    pthread_mutex_lock(&lock);
    average = 100 / workers;
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *administer(void *arg)
{
    if (request == 4242)
        hits = 0;
#ifdef LOCKS
    if (request == 77) {
        pthread_mutex_lock(&log_lock);
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
        pthread_mutex_unlock(&log_lock);
    }
#endif
    return arg;
}

int main(void)
{
#ifdef ANY_REQUEST
    heddle_input(request);
#endif
    settings = 1;
    pthread_t threads[23];
    pthread_create(&threads[20], NULL, report, NULL);
    for (int i = 0; i < 20; i++)
        pthread_create(&threads[i], NULL, serve, NULL);
    pthread_create(&threads[21], NULL, administer, NULL);
    pthread_create(&threads[22], NULL, retire, NULL);
    for (int i = 0; i < 23; i++)
        pthread_join(threads[i], NULL);
}
