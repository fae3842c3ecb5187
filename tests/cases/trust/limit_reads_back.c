// Correct: a limit that was set is the one that getrlimit gives.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>
#include <sys/resource.h>

int main(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = 64;
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) return 0;
  getrlimit(RLIMIT_NOFILE, &limit);
  assert(limit.rlim_cur == 64);
}
