// A fault happens wherever Linux could have it, and nowhere else.
// CASE: -DRUN=reads_what_cannot_be_split --faults 1 --fault short => verified
// CASE: -DRUN=takes_short_read_for_drained --faults 2 --fault short => verified
// CASE: -DRUN=blocks_all_signals --faults 1 --fault interrupt => verified
// CASE: -DRUN=trusts_wait --faults 1 --fault interrupt => bug:assertion
// CASE: -DRUN=trusts_sigtimedwait --faults 1 --fault interrupt => bug:assertion
// CASE: -DRUN=trusts_fork --faults 1 --fault io => bug:assertion
// CASE: -DRUN=trusts_rename --faults 1 --fault io => bug:assertion
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];
static sem_t started;

void reads_what_cannot_be_split(void) {
  pipe(ends);
  void* job = ends;
  write(ends[1], &job, sizeof job);
  assert(read(ends[0], &job, sizeof job) == sizeof job);
}

void takes_short_read_for_drained(void) {
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends);
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN | EPOLLET};
  epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event);
  for (long sent = 0; sent < 4;) sent += write(ends[1], &"ping"[sent], 4 - sent);
  char buffer[64];
  for (long received = 0; received < 4; received += read(ends[0], buffer, sizeof buffer))
    epoll_wait(set, &event, 1, -1);
}

static void* wait_in_each_way(void* unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  char byte;
  assert(sem_wait(&started) == 0 && read(ends[0], &byte, 1) == 1 && usleep(1) == 0);
  return unused;
}

void blocks_all_signals(void) {
  pipe(ends);
  sem_init(&started, 0, 0);
  pthread_t worker;
  pthread_create(&worker, NULL, wait_in_each_way, NULL);
  sem_post(&started);
  write(ends[1], "x", 1);
  pthread_join(worker, NULL);
}

void trusts_wait(void) {
  if (fork() == 0) _exit(0);
  assert(wait(NULL) > 0 || errno != EINTR);  // BUG
}

void trusts_sigtimedwait(void) {
  sigset_t none;
  sigemptyset(&none);
  assert(sigtimedwait(&none, NULL, &(struct timespec){1}) < 0 && errno == EAGAIN);  // BUG
}

void trusts_fork(void) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  assert(child > 0 || errno != EAGAIN);  // BUG
  wait(NULL);
}

void trusts_rename(void) {
  if (creat("new", 0600) >= 0) assert(rename("new", "current") == 0);  // BUG
}

int main(void) { RUN(); }
