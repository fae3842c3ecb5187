// After one join of two, the creator takes it that the twin with the first ticket has ended. That holds only
// while twins keep their order.
// CASE: --strategy graph -DREAD => bug:data-race
// CASE: --strategy graph -DREAD_THEN_WRITE => bug:data-race
// CASE: --strategy graph -DFREE => bug:use-after-free
// CASE: --strategy graph -DATOMIC => bug:assertion
// CASE: --strategy graph -DLOCK => bug:assertion
// CASE: --strategy graph -DRELEASE --memory-model sc => bug:data-race
// CASE: --strategy graph -DTIME => bug:assertion
// CASE: --strategy graph -DEXIT => bug:data-race
// CASE: --strategy graph -DPRIVATE => verified exhaustive_executions=1
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int tickets;
static atomic_int flag;
static atomic_int own;
static int data;
static int* block;

static void do_first_part(void) {
#if defined(READ_THEN_WRITE)
  assert(data >= 0);
#elif defined(FREE)
  *block = 1;
#elif defined(ATOMIC)
  flag = 1;
#elif defined(LOCK)
  pthread_mutex_lock(&mutex);
  data = 1;
  pthread_mutex_unlock(&mutex);
#elif defined(TIME)
  sleep(100);
#else
  data = 1;
#endif
}

static void* draw(void* unused) {
  if (atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed) == 0) do_first_part();
  return NULL;
}

static void* observe(void* unused) {
#ifdef RELEASE
  if (atomic_load_explicit(&flag, memory_order_acquire)) assert(data == 1);
#endif
  return NULL;
}

static void read_data(void) { assert(data >= 0); }

int main(void) {
  const time_t start = time(NULL);
  block = malloc(sizeof *block);
  pthread_t observer;
  pthread_t twins[2];
  pthread_create(&observer, NULL, observe, NULL);
  for (int i = 0; i < 2; i++) pthread_create(&twins[i], NULL, draw, NULL);

  pthread_join(twins[0], NULL);
#if defined(READ)
  read_data();
#elif defined(READ_THEN_WRITE)
  read_data();
  data = 1;
#elif defined(FREE)
  free(block);
#elif defined(ATOMIC)
  assert(flag == 1);
#elif defined(LOCK)
  pthread_mutex_lock(&mutex);
  assert(data == 1);
  pthread_mutex_unlock(&mutex);
#elif defined(RELEASE)
  atomic_thread_fence(memory_order_release);
#elif defined(TIME)
  assert(time(NULL) >= start + 100);
#elif defined(EXIT)
  atexit(read_data);
  return 0;
#elif defined(PRIVATE)
  own++;
#endif
  pthread_join(twins[1], NULL);

  atomic_store_explicit(&flag, 1, memory_order_relaxed);
  pthread_join(observer, NULL);
}
