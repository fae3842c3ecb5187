// Calls on different pipes commute. Once the second pipe is the first under another number, they do not.
// CASE: --strategy dpor => verified executions=1
// CASE: --strategy graph => verified executions=1
// CASE: --strategy flip => verified executions=1
// CASE: --strategy dpor -DSAME => bug:assertion
// CASE: --strategy graph -DSAME => bug:assertion
// CASE: --strategy flip -DSAME => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static int first[2], second[2];

static void echo(const int* ends, char sent) {
  char received;
  for (int round = 0; round < 3; round++) {
    write(ends[1], &sent, 1);
    read(ends[0], &received, 1);
    assert(received == sent);  // BUG
  }
}

static void* echo_second(void* unused) {
  echo(second, 'b');
  return unused;
}

int main(void) {
  pipe(first);
#ifdef SAME
  for (int end = 0; end < 2; end++) second[end] = dup(first[end]);
#else
  pipe(second);
#endif
  pthread_t thread;
  pthread_create(&thread, NULL, echo_second, NULL);
  echo(first, 'a');
  pthread_join(thread, NULL);
}
