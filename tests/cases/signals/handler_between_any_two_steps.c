// A handler can see each of the four stages of its thread's work, or come too late to run. Each complete
// strategy finds each of these outcomes, and no other.
// CASE: --strategy graph => verified
// CASE: --strategy dpor => verified
// CASE: --strategy flip => verified
// CASE: --strategy graph -DNEVER=0 => bug:assertion
// CASE: --strategy dpor -DNEVER=1 => bug:assertion
// CASE: --strategy flip -DNEVER=2 => bug:assertion
// CASE: --strategy graph -DNEVER=3 => bug:assertion
// CASE: --strategy sample -DNEVER=2 => bug:assertion
// CASE: --strategy dpor -DNEVER=-1 => bug:assertion
// CASE: -DMASKED -DNEVER=1 => verified
#include <assert.h>
#include <pthread.h>
#include <signal.h>

#ifndef NEVER
#define NEVER 4
#endif

static volatile sig_atomic_t stage, seen = -1;

static void note_stage(int signal) { seen = stage; }

static void* work(void* unused) {
#ifdef MASKED
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);
#endif
  stage = 1;
  stage = 2;
#ifdef MASKED
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
#endif
  stage = 3;
  return unused;
}

int main(void) {
  signal(SIGUSR1, note_stage);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_kill(worker, SIGUSR1);
  pthread_join(worker, NULL);
  assert(seen != NEVER);  // BUG
}
