// A loop that spins for a number of rounds costs about as much as one round, and loses no behaviour.
// CASE: -DTHEN_WAIT => verified executions<=4
// CASE: -DTHEN_WAIT --strategy dpor => verified
// CASE: -DTHEN_WAIT --strategy flip => verified
// CASE: -DTHEN_WAIT -DROUNDS=5000000 => verified
// CASE: -DGIVE_UP => bug:assertion
// CASE: -DGIVE_UP --strategy dpor => bug:assertion
// CASE: -DBACK_OFF => verified executions<=4
// CASE: -DBACK_OFF -DROUNDS=3 => verified
// CASE: -DBACK_OFF -DNEVER_READY => bug:hang
// CASE: -DAGAIN_AND_AGAIN => verified
// CASE: -DLAST_ROUND_COUNTS -DROUNDS=40 => bug:assertion
// CASE: -DSLEEPS -DROUNDS=40 => verified
// CASE: -DTWO_LOADS -DROUNDS=40 => verified
// CASE: -DWRAPS -DROUNDS=40 --max-runs 5 --max-steps 300 => inconclusive
// CASE: -DUNTIL_WRAP -DROUNDS=40 => verified
// CASE: -DEACH_SHAPE -DROUNDS=5000000 => verified
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#ifndef ROUNDS
#define ROUNDS 10000
#endif

atomic_int ready, other;
int data, seen;

static void *prepare(void *unused) {
  data = 1;
#ifndef NEVER_READY
  ready = 1;
#endif
  return unused;
}

bool spin(void) {
  int left = ROUNDS;
  while (--left >= 0)
    if (ready) return true;
  return false;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, prepare, NULL);
#if defined THEN_WAIT
  if (spin()) assert(data == 1);
#elif defined GIVE_UP
  assert(spin());  // BUG
#elif defined BACK_OFF
  unsigned spins = 0;
  while (!ready)  // BUG
    if (++spins > ROUNDS) sched_yield();
  assert(data == 1);
#elif defined AGAIN_AND_AGAIN
  while (!spin()) sched_yield();
  assert(data == 1);
#elif defined LAST_ROUND_COUNTS
  // Only a run with 39 idle rounds fails.
  for (int i = 0; i < ROUNDS; i++)
    if (ready) seen++;
  assert(seen != 1);  // BUG
#elif defined SLEEPS
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  bool has_seen = false;
  for (int i = 0; i < ROUNDS && !(has_seen = ready); i++) sleep(1);
  clock_gettime(CLOCK_MONOTONIC, &end);
  assert(has_seen || end.tv_sec - start.tv_sec >= ROUNDS);
#elif defined TWO_LOADS
  // Only one round can see a change, so such a round must not stand for all.
  bool is_steady = false;
  for (int i = 0; i < ROUNDS; i++) {
    const int before = ready;
    if (ready != before) continue;
    is_steady = true;
    break;
  }
  assert(is_steady);
#elif defined WRAPS
  // The loop yields only once, and then looks again.
  for (unsigned budget = ROUNDS;;) {
    if (budget-- <= 0)
      sched_yield();
    else if (ready)
      break;
  }
#elif defined UNTIL_WRAP
  for (size_t i = ROUNDS - 1; i < ROUNDS; i--) assert(!other);
  for (unsigned i = ROUNDS - 1; i < (long)ROUNDS; i--) assert(!other);
#elif defined EACH_SHAPE
  // Nothing sets `other`, and a counter that passed its bound would not end.
  for (unsigned left = ROUNDS; left--;) assert(!other);
  for (size_t i = 0; i != ROUNDS; i++) assert(!other);
  for (int i = 1; i <= ROUNDS && !other; i++) sched_yield();
  for (int i = 0; (size_t)ROUNDS > i; i++) assert(!other);
  long tries = ROUNDS;
  do assert(!other);
  while (--tries > 0);
#endif
  pthread_join(thread, NULL);
  return 0;
}
