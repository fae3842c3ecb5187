// Nothing says that the account is shared: it is on the heap, and reaches `main` again as a thread's result.
// CASE: --strategy interference => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdlib.h>

struct account {
    pthread_mutex_t lock;
    int balance;
};

static void *deposit(void *arg)
{
    struct account *account = arg;
    int amount = heddle_range(0, 1000);
    pthread_mutex_lock(&account->lock);
    account->balance = 2 * account->balance + amount;
    pthread_mutex_unlock(&account->lock);
    return account;
}

int main(void)
{
    struct account *account = calloc(1, sizeof *account);
    pthread_t first, second;
    void *result;
    pthread_mutex_init(&account->lock, NULL);
    pthread_create(&first, NULL, deposit, account);
    pthread_create(&second, NULL, deposit, account);
    pthread_join(first, NULL);
    pthread_join(second, &result);
    assert(((struct account *)result)->balance != 2999); // BUG
    free(account);
    return 0;
}
