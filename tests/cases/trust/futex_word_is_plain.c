// Bug: the gate is opened after the wake-up, so a waiter that comes in between sleeps for ever.
// CASE: => bug:deadlock
// CASE: --strategy dpor => bug:deadlock
// CASE: -DFIXED => verified
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile int gate;

static void* pass(void* unused) {
  syscall(SYS_futex, &gate, FUTEX_WAIT_PRIVATE, 0, NULL);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, pass, NULL);
  syscall(SYS_futex, &gate, FUTEX_WAKE_PRIVATE, 1);
  gate = 1;
#ifdef FIXED
  syscall(SYS_futex, &gate, FUTEX_WAKE_PRIVATE, 1);
#endif
  pthread_join(thread, NULL);
}
