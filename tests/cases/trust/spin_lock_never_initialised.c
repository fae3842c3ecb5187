// Bug: pthread_spin_init is missing. On x86 glibc a zeroed spin lock is held, so this hangs.
// CASE: => inconclusive
#define _GNU_SOURCE
#include <pthread.h>

static pthread_spinlock_t lock;
static int count;
static void* work(void* unused) { pthread_spin_lock(&lock); count++; pthread_spin_unlock(&lock); return 0; }
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, work, 0);
  work(0);
  pthread_join(t, 0);
}
