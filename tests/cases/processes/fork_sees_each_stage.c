// A child has a copy of each state that another thread goes through, whether that thread writes plainly or
// atomically.
// CASE: -DTYPE=int -DNEVER=3 => verified
// CASE: -DTYPE=int -DNEVER=0 => bug:assertion
// CASE: -DTYPE=int -DNEVER=1 => bug:assertion
// CASE: -DTYPE=int -DNEVER=2 --strategy flip => bug:assertion
// CASE: -DTYPE=atomic_int -DNEVER=1 => bug:assertion
// CASE: -DTYPE=atomic_int -DNEVER=2 --strategy dpor => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile TYPE stage;

static void* work(void* unused) {
  stage = 1;
  stage = 2;
  return unused;
}

int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  if (fork() == 0) _exit(stage);
  int status;
  wait(&status);
  pthread_join(worker, NULL);
  assert(WEXITSTATUS(status) != NEVER);  // BUG
}
