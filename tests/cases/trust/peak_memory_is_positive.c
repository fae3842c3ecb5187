// Correct: a running process has a peak resident size above zero.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <sys/resource.h>

int main(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  assert(usage.ru_maxrss > 0);
}
