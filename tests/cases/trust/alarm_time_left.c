// Correct: cancelling an alarm returns the seconds that were left.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <unistd.h>

int main(void) {
  alarm(60);
  unsigned left = alarm(0);
  assert(left > 0);
}
