// Bug: Linux takes FUTEX_CLOCK_REALTIME only with FUTEX_WAIT_BITSET, and else fails with ENOSYS.
// CASE: => bug:assertion
#include <assert.h>
#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  int word = 0;
  const struct timespec moment = {0, 1000};
  const long result = syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE | FUTEX_CLOCK_REALTIME, 0, &moment);
  assert(result == -1 && errno == ETIMEDOUT);  // BUG
}
