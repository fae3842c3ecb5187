// The first argument picks a failure. A comment marks each line that a report has to name.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int key;
    struct node *next;
};

struct {
    struct node nodes[5];
    _Atomic unsigned char level;
    _Atomic signed char slope;
    _Atomic(struct node *) top;
    _Atomic double share;
    short grid[3][4];
    pthread_mutex_t locks[2];
    pthread_rwlock_t table_lock;
    pthread_cond_t ready;
} world;

struct node *list;

static void *checked_malloc(size_t size)
{
    void *block = malloc(size); // wrapper
    assert(block != NULL);
    return block;
}

static void link_node(struct node *node, struct node *next)
{
    node->next = next; // store
}

static void drop(struct node *node)
{
    free(node); // free
}

static void take(pthread_mutex_t *lock)
{
    pthread_mutex_lock(lock); // lock
}

static void *race(void *unused)
{
    link_node(&world.nodes[3], NULL); // worker's race
    world.grid[2][1] = 1;
    link_node(&list->next[2], NULL);
    return unused;
}

static void *values(void *unused)
{
    world.level = 254;
    world.slope = -2;
    world.share = 0.5;
    world.top = list;
    world.top = &world.nodes[1];
    return unused;
}

static void *release(void *unused)
{
    drop(list); // worker's free
    return unused;
}

static void *cycle(void *unused)
{
    take(&world.locks[1]); // worker's first
    take(&world.locks[0]);
    return unused;
}

static void *reader(void *unused)
{
    pthread_rwlock_rdlock(&world.table_lock);
    take(&world.locks[1]);
    pthread_cond_wait(&world.ready, &world.locks[1]);
    return unused;
}

int main(int count, char **words)
{
    pthread_t thread;
    list = checked_malloc(sizeof *list); // one
    list->next = calloc(4, sizeof *list); // four
    if (strcmp(words[1], "race") == 0) {
        pthread_create(&thread, NULL, race, NULL);
        link_node(&world.nodes[3], list); // main's race
        world.grid[2][1] = 2;
        link_node(&list->next[2], list);
    } else if (strcmp(words[1], "values") == 0) {
        pthread_create(&thread, NULL, values, NULL);
        assert(world.top != &world.nodes[1]);
    } else if (strcmp(words[1], "free") == 0) {
        pthread_create(&thread, NULL, release, NULL);
        pthread_join(thread, NULL);
        return list->next != NULL;
    } else if (strcmp(words[1], "cycle") == 0) {
        take(&world.locks[0]); // main's first
        pthread_create(&thread, NULL, cycle, NULL);
        take(&world.locks[1]);
        pthread_mutex_unlock(&world.locks[1]);
        pthread_mutex_unlock(&world.locks[0]);
    } else {
        pthread_create(&thread, NULL, reader, NULL);
        pthread_rwlock_wrlock(&world.table_lock);
        return 0;
    }
    pthread_join(thread, NULL);
    return 0;
}
