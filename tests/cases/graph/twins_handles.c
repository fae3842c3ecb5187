// A handle that is used for anything but a join by the creator, or a detach, singles out one twin. The twin
// with the first ticket ends, and the other waits.
// CASE: --strategy graph -DCANCEL => bug:deadlock
// CASE: --strategy graph -DTRY_JOIN => bug:assertion
// CASE: --strategy graph -DOTHER_JOINER => bug:assertion
// CASE: --strategy graph -DCLOCK => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int tickets;
static sem_t never;
static sem_t drawn;
static pthread_t twins[2];

static void* draw(void* unused) {
  const int ticket = tickets++;
#ifdef CLOCK
  // To read a clock takes processor time.
  if (ticket == 0) clock();
  sem_post(&drawn);
#endif
  if (ticket == 1) sem_wait(&never);
  return NULL;
}

static void* join_younger(void* unused) {
  pthread_join(twins[1], NULL);
  assert(0);
  return NULL;
}

int main(void) {
  sem_init(&never, 0, 0);
  sem_init(&drawn, 0, 0);
  for (int i = 0; i < 2; i++) pthread_create(&twins[i], NULL, draw, NULL);
#if defined(CANCEL)
  pthread_cancel(twins[1]);
  for (int i = 0; i < 2; i++) pthread_join(twins[i], NULL);
#elif defined(TRY_JOIN)
  assert(pthread_tryjoin_np(twins[1], NULL) != 0);
#elif defined(OTHER_JOINER)
  pthread_t joiner;
  sem_post(&drawn);
  pthread_create(&joiner, NULL, join_younger, NULL);
#elif defined(CLOCK)
  for (int i = 0; i < 2; i++) sem_wait(&drawn);
  clockid_t clock;
  struct timespec used;
  pthread_getcpuclockid(twins[1], &clock);
  clock_gettime(clock, &used);
  assert(used.tv_nsec == 0);
#endif
}
