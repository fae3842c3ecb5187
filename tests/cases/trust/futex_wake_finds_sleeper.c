// Correct: a wake-up that finds a sleeper comes after all that the sleeper did before.
// CASE: --strategy dpor => verified
// CASE: => verified
#include <assert.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int word, offer;

static void* wait_for_taker(void* unused) {
  const struct timespec patience = {0, 1000000};
  offer = 7;
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &patience);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_taker, NULL);
  if (syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1) == 1) assert(offer == 7);
  pthread_join(thread, NULL);
}
