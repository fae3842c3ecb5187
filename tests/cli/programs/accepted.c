// The first argument picks what two threads do.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t never = PTHREAD_COND_INITIALIZER;
int calls, balance, *block;
const char *scenario;

static int is(const char *name) { return strcmp(scenario, name) == 0; }

static void set(int *place, int value)
{
    *place = value;
}

static void count_call(void)
{
    set(&calls, calls + 1);
}

static void lock_both(pthread_mutex_t *first, pthread_mutex_t *second)
{
    pthread_mutex_lock(first);
    pthread_mutex_lock(second);
    pthread_mutex_unlock(second);
    pthread_mutex_unlock(first);
}

static void *work(void *is_main)
{
    // The later store must not make heddle forget this one.
    if (is("covered")) calls = 5;
    if (is("covered") || is("lost") || is("race") || is("two")) count_call();
    if (is("two")) set(&balance, 1);
    if (is("freed")) is_main ? free(block) : set(block, 1);
    if (is("cycle")) lock_both(is_main ? &left : &right, is_main ? &right : &left);
    if (is("misuse") && !is_main) pthread_mutex_unlock(&left);
    if (is("asleep")) {
        pthread_mutex_lock(&left);
        pthread_cond_wait(&never, &left);
    }
    return NULL;
}

int main(int count, char **words)
{
    pthread_t thread;
    scenario = words[1];
    block = malloc(sizeof *block);
    pthread_create(&thread, NULL, work, NULL);
    work(&thread);
    pthread_join(thread, NULL);
    assert(!is("lost") || calls == 2);
    return 0;
}
