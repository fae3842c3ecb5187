// The kernel's load of a futex is an atomic load like any other, and no wake-up slips in before the wait.
// CASE: --strategy graph => verified
// CASE: --strategy graph --memory-model sc => verified
// CASE: --strategy graph -DWAKE_FIRST => bug:deadlock
// CASE: --strategy graph -DWAKE_FIRST -DTIMED => verified
// CASE: --strategy graph -DTIMED -DTRUST_WAKE_UP => bug:assertion
// CASE: --strategy graph -DWRONG_VALUE => verified
// CASE: --strategy graph -DWRONG_VALUE -DNO_STORE => bug:hang
// CASE: --strategy graph -DFREE => verified
#include <assert.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static void wake(atomic_int* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

static void wait_while(atomic_int* word, int value) {
#ifdef TIMED
  static const struct timespec limit = {1, 0};
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &limit);
#else
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
#endif
}

static void* set(void* word) {
#ifdef WAKE_FIRST
  wake(word);
#endif
#ifndef NO_STORE
  atomic_store_explicit((atomic_int*)word, 1, memory_order_release);
#endif
#ifndef WAKE_FIRST
  wake(word);
#endif
  return NULL;
}

static int is_set(atomic_int* word) { return atomic_load_explicit(word, memory_order_acquire); }

int main(void) {
  atomic_int* word = calloc(1, sizeof *word);
  pthread_t setter;
  pthread_create(&setter, NULL, set, word);
#if defined(TIMED)
  wait_while(word, 0);
#elif defined(WRONG_VALUE)
  while (!is_set(word)) wait_while(word, 2);
#else
  while (!is_set(word)) wait_while(word, 0);
#endif
#ifdef TRUST_WAKE_UP
  assert(is_set(word));
#endif
#ifdef FREE
  free(word);
#endif
  pthread_join(setter, NULL);
#ifndef FREE
  free(word);
#endif
}
