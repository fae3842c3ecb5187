// Bug: the notifier looks for waiters before it moves the epoch on. The futex is half of a 64-bit atomic.
// CASE: => bug:deadlock
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic uint64_t state;

static void* await_event(void* unused) {
  const uint32_t epoch = atomic_fetch_add(&state, 1) >> 32;
  if (epoch == 0) syscall(SYS_futex, (uint32_t*)&state + 1, FUTEX_WAIT_PRIVATE, epoch, NULL);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, await_event, NULL);
  const uint32_t waiters = atomic_load(&state);
  atomic_fetch_add(&state, UINT64_C(1) << 32);
  if (waiters != 0) syscall(SYS_futex, (uint32_t*)&state + 1, FUTEX_WAKE_PRIVATE, 1);
  pthread_join(thread, NULL);
}
