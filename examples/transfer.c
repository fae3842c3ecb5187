// Two transfers in opposite directions. Each locks the account that pays, and then the other.
#include <pthread.h>

struct account {
    pthread_mutex_t lock;
    int balance;
};

static struct account alice = {PTHREAD_MUTEX_INITIALIZER, 50};
static struct account bob = {PTHREAD_MUTEX_INITIALIZER, 50};

static void transfer(struct account *from, struct account *to, int amount)
{
#ifdef IN_ORDER
    pthread_mutex_lock(from < to ? &from->lock : &to->lock);
    pthread_mutex_lock(from < to ? &to->lock : &from->lock);
#else
    pthread_mutex_lock(&from->lock);
    pthread_mutex_lock(&to->lock);
#endif
    from->balance -= amount;
    to->balance += amount;
    pthread_mutex_unlock(&to->lock);
    pthread_mutex_unlock(&from->lock);
}

static void *refund(void *arg)
{
    transfer(&bob, &alice, 10);
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, refund, NULL);
    transfer(&alice, &bob, 20);
    pthread_join(thread, NULL);
}
