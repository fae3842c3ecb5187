// A lock on the futex system call. Storing 1 after a wait forgets that others may still be waiting.
// CASE: -DAFTER_WAIT=2 => verified
// CASE: -DAFTER_WAIT=1 => bug:deadlock
#include <assert.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int word;
static int inside;

static void *work(void *unused) {
  int expected = 0;
  if (!atomic_compare_exchange_strong(&word, &expected, 1))
    while (atomic_exchange(&word, 2) != 0) {
      syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 2, NULL);  // BUG
      expected = 0;
      if (atomic_compare_exchange_strong(&word, &expected, AFTER_WAIT)) break;
    }
  inside++;
  if (atomic_exchange(&word, 0) == 2) syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
  return unused;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, NULL);
  work(NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(inside == 3);
  return 0;
}
