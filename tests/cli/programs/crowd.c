// Thirty workers each keep a tally of their own. Two of them also share an account, and check it outside its lock.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { workers = 30 };
static atomic_int tallies[workers];
static pthread_mutex_t account_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int balance_of_the_shared_account = 100;

static void withdraw(int amount)
{
    if (balance_of_the_shared_account < amount)
        return;
    pthread_mutex_lock(&account_lock);
    balance_of_the_shared_account -= amount;
    assert(balance_of_the_shared_account >= 0);
    pthread_mutex_unlock(&account_lock);
}

static void *work(void *argument)
{
    long number = (long)argument;
    tallies[number]++;
    if (number == 6 || number == 29)
        withdraw(70);
    return NULL;
}

int main(void)
{
    pthread_t threads[workers];
    for (long i = 0; i < workers; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < workers; i++)
        pthread_join(threads[i], NULL);
}
