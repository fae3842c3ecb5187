// Ways to publish a relaxed store: consume counts as acquire, and a large atomic has a lock.
// CASE: -DSEND=release -DRECEIVE=consume => verified
// CASE: -DSEND=release -DRECEIVE=relaxed => bug:assertion
// CASE: -DSEND=sync_release -DRECEIVE=sync_acquire => verified
// CASE: -DSEND=wide_release -DRECEIVE=wide_acquire -mcx16 => verified
// CASE: -DSEND=wide_release -DRECEIVE=wide_relaxed -mcx16 => bug:assertion
// CASE: -DSEND=large_release -DRECEIVE=large_acquire => verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#pragma clang diagnostic ignored "-Watomic-alignment"

struct large {
  long words[3];
};

static atomic_int data;
static int is_empty = 1;
static __int128 wide;
static _Atomic struct large large;

void release(void) { __atomic_store_n(&is_empty, 0, __ATOMIC_RELEASE); }
void sync_release(void) { __sync_lock_release(&is_empty); }
void wide_release(void) { __atomic_store_n(&wide, 1, __ATOMIC_RELEASE); }
void large_release(void) { atomic_store_explicit(&large, (struct large){{1}}, memory_order_release); }

int consume(void) { return !__atomic_load_n(&is_empty, __ATOMIC_CONSUME); }
int relaxed(void) { return !__atomic_load_n(&is_empty, __ATOMIC_RELAXED); }
int sync_acquire(void) { return !__sync_lock_test_and_set(&is_empty, 1); }
int wide_acquire(void) { return __atomic_load_n(&wide, __ATOMIC_ACQUIRE) != 0; }
int wide_relaxed(void) { return __atomic_load_n(&wide, __ATOMIC_RELAXED) != 0; }

int large_acquire(void) {
  const struct large seen = atomic_load_explicit(&large, memory_order_acquire);
  return seen.words[0] != 0;
}

static void* send(void* unused) {
  atomic_store_explicit(&data, 1, memory_order_relaxed);
  SEND();
  return unused;
}

int main(void) {
  pthread_t sender;
  pthread_create(&sender, NULL, send, NULL);
  if (RECEIVE()) assert(atomic_load_explicit(&data, memory_order_relaxed));  // BUG
  pthread_join(sender, NULL);
}
