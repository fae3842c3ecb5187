// The threads of a child process run, in one order. That is a gap, and what fails in that order is a finding.
// CASE: -DCHILD=count => inconclusive reason:order executions>=1
// CASE: -DCHILD=count -DEXPECTED=7 => bug:assertion
// CASE: -DCHILD=serve => inconclusive reason:order executions>=1
// CASE: -DCHILD=await_signal => inconclusive reason:order executions>=1
// CASE: -DCHILD=await_signal -DLATE --sleeps order => inconclusive reason:order executions>=1
// CASE: -DCHILD=take_naps --sleeps order => inconclusive reason:order executions>=1
// CASE: -DCHILD=spin => inconclusive reason:order executions>=1
// CASE: -DCHILD=get_stuck => bug:deadlock
// CASE: -DCHILD=signal_thread => inconclusive reason:between
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef EXPECTED
#define EXPECTED 6
#endif

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int total, requests[2];
static atomic_int flag;
static sigset_t wanted;

static pthread_t start(void* (*routine)(void*)) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, NULL);
  return thread;
}

static void* add_two(void* unused) {
  assert(gettid() != getpid());
  pthread_mutex_lock(&mutex);
  total += 2;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&mutex);
  return unused;
}

static void await_total(void) {
  pthread_mutex_lock(&mutex);
  while (total < 6) pthread_cond_wait(&changed, &mutex);
  pthread_mutex_unlock(&mutex);
}

void count(void) {
  for (int i = 0; i < 3; i++) pthread_detach(start(add_two));
  await_total();
}

static void* read_request(void* unused) {
  char byte;
  assert(read(requests[0], &byte, 1) == 1);
  total = byte;
  return unused;
}

void serve(void) { pthread_join(start(read_request), NULL); }

static void* take_signal(void* unused) {
  int signal;
  sigwait(&wanted, &signal);
  total = signal == SIGUSR1 ? 6 : 0;
  return unused;
}

void await_signal(void) { pthread_join(start(take_signal), NULL); }
void signal_thread(void) { pthread_kill(start(take_signal), SIGUSR1), _exit(6); }

static void* nap_long(void* unused) {
  sleep(2);
  flag = flag * 2;
  return unused;
}

static void* nap_briefly(void* unused) {
  sleep(1);
  flag = 3;
  return unused;
}

void take_naps(void) {
  const pthread_t late = start(nap_long);
  pthread_join(start(nap_briefly), NULL);
  pthread_join(late, NULL);
  total = flag;
}

void spin(void) {
  start(nap_briefly);
  while (flag == 0) {
  }
  total = 2 * flag;
}

void get_stuck(void) {
  start(add_two);
  await_total();
}

int main(void) {
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigprocmask(SIG_BLOCK, &wanted, NULL);
  pipe(requests);
  const pid_t child = fork();
  if (child == 0) {
    CHILD();
    _exit(total);
  }
#ifdef LATE
  sleep(1);
#endif
  write(requests[1], "\6", 1);
  kill(child, SIGUSR1);
  int status;
  waitpid(child, &status, 0);
  assert(WIFEXITED(status) && WEXITSTATUS(status) == EXPECTED);
}
