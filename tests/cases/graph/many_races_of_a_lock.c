// A lock that races with many others has those races listed a few at a time. Each order still comes up once.
// CASE: --strategy graph => verified exhaustive_executions=924
// CASE: --strategy graph --order random => verified exhaustive_executions=924
// CASE: --strategy graph -j 2 => verified exhaustive_executions=924
// CASE: --strategy graph -DFATAL_TURN=1 => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>

#ifndef FATAL_TURN
#define FATAL_TURN -1
#endif

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int turn, is_large;

static void take_turn(int fatal_turn) {
  pthread_mutex_lock(&mutex);
  assert(turn != fatal_turn);  // BUG
  turn++;
  pthread_mutex_unlock(&mutex);
}

static void *first(void *unused) {
  take_turn(-1);
  return unused;
}

static void *second(void *unused) {
  take_turn(is_large ? FATAL_TURN : -1);
  return unused;
}

int main(void) {
  if (heddle_range(0, 100) > 50) is_large = 1;
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, first, NULL);
  pthread_create(&threads[1], NULL, second, NULL);
  for (int i = 0; i < 20; i++) take_turn(-1);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  return 0;
}
