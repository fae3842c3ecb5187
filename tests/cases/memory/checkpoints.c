// After a checkpoint, what was computed from the inputs before it has the new inputs' values: in registers,
// in memory and in another thread's pending store.
// CASE: --strategy egt => verified executions=16 resumed_runs>=7
// CASE: --strategy dpor => verified executions=16
// CASE: --strategy egt -DWRONG => bug:assertion resumed_runs>=1
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>

static volatile unsigned busy;
static unsigned inputs[3], tripled[3];
static atomic_uint published;
static int table[4] = {10, 20, 30, 40};

static void *publish(void *unused) {
  published = inputs[2] + 1;
  return unused;
}

int main(void) {
  for (int i = 0; i < 3; i++) {
    heddle_input(inputs[i]);
    tripled[i] = 3 * inputs[i];
  }
  unsigned sum = inputs[0] + inputs[1];
  pthread_t thread;
  pthread_create(&thread, NULL, publish, NULL);
  unsigned early = published;
  int hits = 0;
  for (int i = 0; i < 3; i++) {
    for (int round = 0; round < 1000000; round++) busy++;
    if (inputs[i] == 1000u + i) hits++;
  }
  pthread_join(thread, NULL);
  assert((early == 0) | (early == inputs[2] + 1));
  assert(published == inputs[2] + 1);
  if (hits == 3) assert(sum == 2001 && tripled[2] == 3006 && table[sum % 4] == 20);
#ifdef WRONG
  assert(hits != 3);  // BUG
#endif
  return 0;
}
