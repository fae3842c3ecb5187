// What a parent and its child can tell of each other. Each function that is `verified` passes natively too.
// CASE: -DRUN=statuses_reach_the_parent => verified
// CASE: -DRUN=input_decides_the_status => bug:assertion
// CASE: -DRUN=child_fails => bug:out-of-bounds
// CASE: -DRUN=pipes_go_both_ways => verified
// CASE: -DRUN=pipes_go_both_ways --strategy flip => verified
// CASE: -DRUN=pipes_go_both_ways --sleeps order => verified
// CASE: -DRUN=pipes_go_both_ways -DKEEPS_WRITER => bug:deadlock
// CASE: -DRUN=children_write_in_either_order => bug:assertion
// CASE: -DRUN=child_is_killed => verified
// CASE: -DRUN=signals_go_both_ways => verified
// CASE: -DRUN=handler_reaps -DREAP=while => verified
// CASE: -DRUN=handler_reaps -DREAP=if => bug:deadlock
// CASE: -DRUN=parent_polls => verified
// CASE: -DRUN=sleeps_keep_their_order --sleeps order => verified
// CASE: -DRUN=sleeps_keep_their_order => bug:assertion
// CASE: -DRUN=shared_counter -DADD=atomic_fetch_add(counter,1) => verified
// CASE: -DRUN=shared_counter -DADD=atomic_store(counter,*counter+1) => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <heddle.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef REAP
#define REAP while
#endif
#ifndef ADD
#define ADD
#endif

static int ends[2];
static sigset_t none;
static volatile sig_atomic_t count;

static int status_of(pid_t child) {
  int status;
  assert(waitpid(child, &status, 0) == child);  // BUG
  return status;
}

static void block(int signal) {
  sigset_t set = none;
  sigaddset(&set, signal);
  sigprocmask(SIG_BLOCK, &set, NULL);
}

void statuses_reach_the_parent(void) {
  const pid_t parent = getpid();
  pid_t child = fork();
  if (child == 0) {
    assert(getppid() == parent && getpid() != parent && gettid() == getpid());
    assert(wait(NULL) < 0 && errno == ECHILD);
    count = 1;
    exit(256 + 7);
  }
  siginfo_t details;
  assert(waitid(P_PID, child, &details, WEXITED | WNOWAIT) == 0 && kill(child, 0) == 0);
  assert(details.si_pid == child && details.si_code == CLD_EXITED && details.si_status == 7);
  assert(status_of(child) == W_EXITCODE(7, 0) && count == 0);
  assert(kill(child, 0) < 0 && errno == ESRCH && wait(NULL) < 0 && errno == ECHILD);

  if ((child = fork()) == 0) abort();
  assert(WTERMSIG(status_of(child)) == SIGABRT);
  signal(SIGCHLD, SIG_IGN);
  if (fork() == 0) _exit(0);
  assert(wait(NULL) < 0 && errno == ECHILD);
}

void input_decides_the_status(void) {
  int early, late;
  heddle_input(early);
  const pid_t child = fork();
  heddle_input(late);
  if (child == 0) _exit(early == 4711 ? late : 0);
  assert(WEXITSTATUS(status_of(child)) != 42 || late != 5);  // BUG
}

void child_fails(void) {
  volatile char* bytes = malloc(4);
  if (fork() == 0) bytes[4] = 1;  // BUG
  wait(NULL);
  free((char*)bytes);
}

void pipes_go_both_ways(void) {
  int answers[2];
  pipe(ends);
  pipe(answers);
  char byte;
  const pid_t child = fork();
  if (child == 0) {
#ifndef KEEPS_WRITER
    close(ends[1]);
#endif
    while (read(ends[0], &byte, 1) == 1) write(answers[1], &(char){byte + 1}, 1);  // BUG
    _exit(0);
  }
  close(answers[1]);
  write(ends[1], "a", 1);
  assert(read(answers[0], &byte, 1) == 1 && byte == 'b');
  close(ends[1]);
  assert(status_of(child) == 0 && read(answers[0], &byte, 1) == 0);
}

static char first_of_two_writers(int first_sleep, int second_sleep) {
  pipe(ends);
  for (char name = 'a'; name <= 'b'; name++) {
    if (fork() != 0) continue;
    usleep(name == 'a' ? first_sleep : second_sleep);
    write(ends[1], &name, 1);
    _exit(0);
  }
  while (wait(NULL) > 0) continue;
  char name;
  read(ends[0], &name, 1);
  return name;
}

void children_write_in_either_order(void) { assert(first_of_two_writers(0, 0) == 'a'); }  // BUG

void sleeps_keep_their_order(void) { assert(first_of_two_writers(90000, 10000) == 'b'); }  // BUG

void child_is_killed(void) {
  const pid_t sleeper = fork();
  while (sleeper == 0) pause();
  kill(sleeper, SIGTERM);
  assert(WTERMSIG(status_of(sleeper)) == SIGTERM);
  const pid_t spinner = fork();
  while (spinner == 0 && count == 0) continue;
  kill(spinner, SIGKILL);
  assert(WTERMSIG(status_of(spinner)) == SIGKILL);
}

static void add_one(int signal) { count++; }

void signals_go_both_ways(void) {
  signal(SIGUSR1, add_one);
  block(SIGUSR1);
  const pid_t child = fork();
  if (child != 0) kill(child, SIGUSR1);
  while (count == 0) sigsuspend(&none);
  if (child == 0) _exit(kill(getppid(), SIGUSR1));
  assert(status_of(child) == 0 && count == 1);
}

static void reap(int signal) { REAP(waitpid(-1, NULL, WNOHANG) > 0) count++; }

void handler_reaps(void) {
  signal(SIGCHLD, reap);
  block(SIGCHLD);
  for (int i = 0; i < 2; i++)
    if (fork() == 0) _exit(0);
  while (count < 2) sigsuspend(&none);  // BUG
}

void parent_polls(void) {
  const pid_t child = fork();
  if (child == 0) _exit(3);
  int status;
  while (waitpid(child, &status, WNOHANG) == 0) continue;
  assert(WEXITSTATUS(status) == 3);
}

void shared_counter(void) {
  atomic_int* counter = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t child = fork();
  ADD;
  if (child == 0) _exit(0);
  assert(status_of(child) == 0 && *counter == 2);  // BUG
}

int main(void) { RUN(); }
