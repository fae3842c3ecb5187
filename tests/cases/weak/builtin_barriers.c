// What keeps a relaxed load behind a relaxed store. A `__sync` built-in does, being a full barrier. A seq_cst
// update of another cell does not, though clang emits the same instruction for it.
// CASE: -DBARRIER=sync_synchronize => verified
// CASE: -DBARRIER=sync_add => verified
// CASE: -DBARRIER=sync_add -DWITH_ATOMIC_TYPE => verified
// CASE: -DBARRIER=sync_add_in_macro => verified
// CASE: -DBARRIER=sync_failed_swap => verified
// CASE: -DBARRIER=thread_fence => verified
// CASE: -DBARRIER=signal_fence => bug:assertion
// CASE: -DBARRIER=atomic_add => bug:assertion
// CASE: -DBARRIER=atomic_exchange => bug:assertion
// CASE: -DBARRIER=atomic_failed_swap => bug:assertion
// CASE: -DBARRIER=increment -DWITH_ATOMIC_TYPE => bug:assertion
// CASE: -DBARRIER=increment_in_macro -DWITH_ATOMIC_TYPE => bug:assertion
#include <assert.h>
#include <pthread.h>

#define SYNC_INCREMENT(x) __sync_add_and_fetch(&(x), 1)
#define INCREMENT(x) (x)++

static int cell[2], own[2], has_missed[2];

void sync_synchronize(long me) { __sync_synchronize(); }
void sync_add(long me) { __sync_fetch_and_add(&own[me], 1); }
void sync_add_in_macro(long me) { SYNC_INCREMENT(own[me]); }
void sync_failed_swap(long me) { __sync_bool_compare_and_swap(&own[me], 1, 2); }
void thread_fence(long me) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void signal_fence(long me) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
void atomic_add(long me) { __atomic_fetch_add(&own[me], 1, __ATOMIC_SEQ_CST); }

void atomic_exchange(long me) {
  int value = 1;
  __atomic_exchange(&own[me], &value, &value, __ATOMIC_SEQ_CST);
}

void atomic_failed_swap(long me) {
  int expected = 1;
  __atomic_compare_exchange_n(&own[me], &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

#ifdef WITH_ATOMIC_TYPE
static _Atomic int counter[2];
void increment(long me) { counter[me]++; }
void increment_in_macro(long me) { INCREMENT(counter[me]); }
#endif

static void* side(void* number) {
  const long me = (long)number;
  __atomic_store_n(&cell[me], 1, __ATOMIC_RELAXED);
  BARRIER(me);
  has_missed[me] = !__atomic_load_n(&cell[1 - me], __ATOMIC_RELAXED);
  return NULL;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, side, (void*)1);
  side((void*)0);
  pthread_join(other, NULL);
  assert(!(has_missed[0] && has_missed[1]));  // BUG
}
