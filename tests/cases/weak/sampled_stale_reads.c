// Sampling finds what needs a stale read or an early store, among more steps than a proof could cover. It
// reads nothing that the model forbids, and its spins end.
// CASE: --strategy sample --max-runs 3000 -DTEST=message -DSTORE=relaxed -DLOAD=relaxed => bug:assertion
// CASE: --strategy sample --max-runs 3000 -DTEST=buffering -DSTORE=release -DLOAD=acquire => bug:assertion
// CASE: --strategy sample --max-runs 3000 -DTEST=crossing -DSTORE=release -DLOAD=acquire => bug:assertion
// CASE: --strategy sample --max-runs 3000 -DTEST=failure -DSTORE=relaxed -DLOAD=relaxed => bug:assertion
// CASE: --strategy sample --max-runs 300 -DTEST=message -DSTORE=release -DLOAD=acquire => clean executions=300
// CASE: --strategy sample --max-runs 300 -DTEST=buffering -DSTORE=seq_cst -DLOAD=seq_cst => clean executions=300
// CASE: --strategy sample --max-runs 300 -DTEST=fenced -DSTORE=relaxed -DLOAD=relaxed => clean executions=300
// CASE: --strategy sample --max-runs 300 -DTEST=crossing -DSTORE=seq_cst -DLOAD=seq_cst => clean executions=300
// CASE: --strategy sample --max-runs 300 -DTEST=message -DSTORE=relaxed -DLOAD=relaxed --memory-model sc => clean
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define ORDER_NAMED(name) memory_order_##name
#define ORDER(name) ORDER_NAMED(name)

enum { rounds = 10 };

static atomic_int cell[2], ready, noise;
static int is_odd[2];

static void store(atomic_int* place, int value) { atomic_store_explicit(place, value, ORDER(STORE)); }
static int load(atomic_int* place) { return atomic_load_explicit(place, ORDER(LOAD)); }

/// The first thread announces its store, and the second waits for that.
static int has_received(long me) {
  if (me == 0) {
    atomic_store_explicit(&cell[0], 1, memory_order_relaxed);
    store(&ready, 1);
    is_odd[0] = 1;
    return 0;
  }
  while (!load(&ready)) continue;
  return 1;
}

void message(long me) {
  if (has_received(me)) is_odd[me] = !atomic_load_explicit(&cell[0], memory_order_relaxed);
}

void failure(long me) {
  int expected = 1;
  if (has_received(me))
    is_odd[me] = !atomic_compare_exchange_strong_explicit(&cell[0], &expected, 1, ORDER(LOAD), ORDER(LOAD));
}

void buffering(long me) {
  store(&cell[me], 1);
  is_odd[me] = !load(&cell[1 - me]);
}

void fenced(long me) {
  store(&cell[me], 1);
  atomic_thread_fence(memory_order_seq_cst);
  is_odd[me] = !load(&cell[1 - me]);
}

void crossing(long me) {
  store(&cell[me], -1);
  store(&cell[1 - me], 1);
}

static void count(void) {
  for (int i = 0, last = -1; i < rounds; i++) {
    const int seen = atomic_load_explicit(&noise, memory_order_relaxed);
    assert(seen > last);
    last = atomic_fetch_add_explicit(&noise, 1, memory_order_relaxed);
  }
}

static void* run(void* number) {
  count();
  TEST((long)number);
  count();
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  for (long i = 0; i < 2; i++) pthread_create(&threads[i], NULL, run, (void*)i);
  for (long i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(noise == 4 * rounds);
  assert((cell[0] == 1 || cell[1] == 1) && !(is_odd[0] && is_odd[1]));  // BUG
}
