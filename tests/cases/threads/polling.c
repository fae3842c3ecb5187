// Polling in its usual shapes ends the search, and is a hang exactly when nobody sets the flag.
// CASE: -DSHAPE=1 => verified
// CASE: -DSHAPE=2 => verified
// CASE: -DSHAPE=3 => verified
// CASE: -DSHAPE=4 --ignore data-race => verified
// CASE: -DSHAPE=1 -DFORGET => bug:hang
// CASE: -DSHAPE=2 -DFORGET => bug:hang
// CASE: -DSHAPE=3 -DFORGET => bug:hang
// CASE: -DSHAPE=4 -DFORGET => bug:hang
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static volatile int flag;

static void *set(void *unused) {
  pthread_mutex_lock(&lock);
#ifndef FORGET
  flag = 1;
#endif
  pthread_mutex_unlock(&lock);
  return unused;
}

static void read_flag(int *copy) {
  pthread_mutex_lock(&lock);
  *copy = flag;
  pthread_mutex_unlock(&lock);
}

int main(void) {
  pthread_t thread;
#if SHAPE == 2
  pthread_mutex_lock(&lock);
#endif
  pthread_create(&thread, NULL, set, NULL);
#if SHAPE == 1
  for (;;) {
    int copy;
    read_flag(&copy);
    if (copy) break;
    usleep(1000);
  }
#elif SHAPE == 2
  while (!flag) {
    pthread_mutex_unlock(&lock);
    sched_yield();
    pthread_mutex_lock(&lock);
  }
  pthread_mutex_unlock(&lock);
#elif SHAPE == 3
  for (int seen = 0; !seen;) {
    while (pthread_mutex_trylock(&lock) != 0)
      for (int pause = 0; pause < 100; pause++) __builtin_ia32_pause();
#ifdef FORGET
    while (!flag) {}
#endif
    seen = 1;
    pthread_mutex_unlock(&lock);
  }
#else
  while (!flag) {}
#endif
  pthread_join(thread, NULL);
  return 0;
}
