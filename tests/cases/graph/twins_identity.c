// Each way to learn which twin is which. The bug needs the younger to draw the first ticket.
// CASE: --strategy graph -DSELF => bug:assertion
// CASE: --strategy graph -DTHREAD_ID => bug:assertion
// CASE: --strategy graph -DID_OF_CHILD => bug:assertion
// CASE: --strategy graph -DRANDOM => bug:assertion
// CASE: --strategy graph -DRANDOM -DOTHER_WAY => bug:assertion
// CASE: --strategy graph -DTHREAD_POINTER => bug:assertion
// CASE: --strategy graph => verified exhaustive_executions=1
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/random.h>
#include <unistd.h>

static atomic_int tickets;
static unsigned long marks[2];

static void* tell_id(void* unused) { return (void*)(long)gettid(); }

static unsigned long mark(int ticket) {
  unsigned long result = ticket;
#if defined(SELF)
  result = pthread_self();
#elif defined(THREAD_ID)
  result = gettid();
#elif defined(ID_OF_CHILD)
  pthread_t child;
  pthread_create(&child, NULL, tell_id, NULL);
  pthread_join(child, (void**)&result);
#elif defined(RANDOM)
  getrandom(&result, sizeof result, 0);
#elif defined(THREAD_POINTER)
  __asm__("mov %%fs:0, %0" : "=r"(result));
#endif
#ifdef OTHER_WAY
  result = ~result;
#endif
  return result;
}

static void* draw(void* unused) {
  const int ticket = tickets++;
  marks[ticket] = mark(ticket);
  return NULL;
}

int main(void) {
  pthread_t twins[2];
  for (int i = 0; i < 2; i++) pthread_create(&twins[i], NULL, draw, NULL);
  for (int i = 0; i < 2; i++) pthread_join(twins[i], NULL);
  assert(marks[0] < marks[1]);  // BUG
}
