// The creator does something between two creations, so the threads do not start alike. The bug needs the
// younger to draw the first ticket.
// CASE: --strategy graph -DWRITE => bug:data-race
// CASE: --strategy graph -DREAD => bug:data-race
// CASE: --strategy graph -DSTORE => bug:assertion
// CASE: --strategy graph -DACQUIRE --memory-model sc => bug:data-race
// CASE: --strategy graph -DMASK => bug:assertion
// CASE: --strategy graph -DROUNDING => bug:assertion
// CASE: --strategy graph -DSLEEP => bug:assertion
// CASE: --strategy graph -DARGUMENT => bug:assertion
// CASE: --strategy graph => verified exhaustive_executions=1
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#include <xmmintrin.h>

static atomic_int tickets;
static atomic_int flag;
static int data;
static time_t start;

/// True in the younger twin.
static int has_inherited(void* argument) {
#if defined(WRITE) || defined(ACQUIRE)
  return data >= 0;
#elif defined(READ)
  data = data + 1;
#elif defined(STORE)
  return flag;
#elif defined(MASK)
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigismember(&mask, SIGUSR1);
#elif defined(ROUNDING)
  return _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP;
#elif defined(SLEEP)
  return time(NULL) >= start + 100;
#elif defined(ARGUMENT)
  return argument == NULL;
#endif
  return 1;
}

static void* draw(void* argument) {
#ifdef SLEEP
  // The ticket would carry the time from one twin to the other.
  const int is_late = has_inherited(argument);
  if (tickets++ == 1) assert(is_late);
#else
  if (atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed) == 1) assert(has_inherited(argument));
#endif
  return NULL;
}

static void* publish(void* unused) {
  data = 1;
  atomic_store_explicit(&flag, 1, memory_order_release);
  return NULL;
}

static void between_creations(void) {
#if defined(WRITE)
  data = 1;
#elif defined(READ)
  assert(data >= 0);
#elif defined(STORE)
  flag = 1;
#elif defined(ACQUIRE)
  atomic_thread_fence(memory_order_acquire);
#elif defined(MASK)
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &mask, NULL);
#elif defined(ROUNDING)
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
#elif defined(SLEEP)
  sleep(100);
#endif
}

int main(void) {
  start = time(NULL);
  long argument = 0;
#if defined(ARGUMENT)
  heddle_input(argument);
#elif defined(ACQUIRE)
  pthread_t publisher;
  pthread_create(&publisher, NULL, publish, NULL);
  if (!atomic_load_explicit(&flag, memory_order_relaxed)) return 0;
#endif
  pthread_t twins[2];
  pthread_create(&twins[0], NULL, draw, (void*)argument);
  between_creations();
  pthread_create(&twins[1], NULL, draw, NULL);
  for (int i = 0; i < 2; i++) pthread_join(twins[i], NULL);
}
