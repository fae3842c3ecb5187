// The branch for the other order of addresses locks one mutex twice. heddle tries one order, and has to say so.
// CASE: => verified assuming:addresses
#include <pthread.h>

static void lock_both(pthread_mutex_t* a, pthread_mutex_t* b) {
  if (a < b) {
    pthread_mutex_lock(a);
    pthread_mutex_lock(b);
  } else {
    pthread_mutex_lock(b);
    pthread_mutex_lock(b);
  }
}

static void* transfer(void* theirs) {
  pthread_mutex_t mine = PTHREAD_MUTEX_INITIALIZER;
  lock_both(theirs, &mine);
  pthread_mutex_unlock(theirs);
  pthread_mutex_unlock(&mine);
  return NULL;
}

int main(void) {
  pthread_mutex_t account = PTHREAD_MUTEX_INITIALIZER;
  pthread_t thread;
  pthread_create(&thread, NULL, transfer, &account);
  pthread_join(thread, NULL);
}
