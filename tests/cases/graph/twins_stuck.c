// A twin that waits for its elder neither hides a deadlock nor makes one.
// CASE: --strategy graph -DLOCKED => bug:deadlock
// CASE: --strategy graph -DSPIN => bug:hang
// CASE: --strategy graph -DSPIN -DFIXED => verified
// CASE: --strategy graph -DELDER_BLOCKS => verified
// CASE: --strategy graph -DELDER_ENDS => verified
// CASE: --strategy graph -DINPUTS => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int flag;
static sem_t turns[2];

static int is_elder(void) { return gettid() == getpid() + 1; }

static void* work(void* unused) {
#if defined(LOCKED)
  pthread_mutex_lock(&mutex);
#elif defined(SPIN)
  while (!flag) continue;
#elif defined(ELDER_BLOCKS)
  sem_wait(&turns[is_elder()]);
  sem_post(&turns[1]);
#elif defined(ELDER_ENDS)
  if (!is_elder()) flag = 1;
#elif defined(INPUTS)
  int input;
  heddle_input(input);
  if (input == 5) flag = 1;
  if (input == 7) assert(flag == 0);
#endif
  return NULL;
}

int main(void) {
  sem_init(&turns[0], 0, 1);
  sem_init(&turns[1], 0, 0);
  pthread_mutex_lock(&mutex);
  pthread_t twins[3];
  for (int i = 0; i < 3; i++) pthread_create(&twins[i], NULL, work, NULL);
#if defined(FIXED)
  flag = 1;
#elif defined(ELDER_BLOCKS)
  sem_post(&turns[0]);
#endif
  for (int i = 0; i < 3; i++) pthread_join(twins[i], NULL);
}
