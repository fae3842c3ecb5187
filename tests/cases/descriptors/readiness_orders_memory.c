// What a thread learns from the kernel orders it behind the thread that brought that about.
// CASE: -DRUN=polls_epoll_set => verified
// CASE: -DRUN=polls_signalfd => verified
// CASE: -DRUN=sees_pending_signal => verified
// CASE: -DRUN=reuses_number => verified
// CASE: -DRUN=reuses_number -DCLOSES_FIRST => bug:data-race
#define _GNU_SOURCE
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

static int event, result;
static sigset_t signals;

static void* write_event(void* unused) {
  result = 42;
  eventfd_write(event, 1);
  return unused;
}

static void* send_signal(void* unused) {
  result = 42;
  kill(getpid(), SIGUSR1);
  return unused;
}

static void await_result(void* (*work)(void*), int descriptor) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  poll(&(struct pollfd){descriptor, POLLIN}, 1, -1);
  assert(result == 42);
  pthread_join(worker, NULL);
}

static int set_of(int member) {
  const int set = epoll_create1(0);
  epoll_ctl(set, EPOLL_CTL_ADD, member, &(struct epoll_event){EPOLLIN});
  return set;
}

static void block_signal(void) {
  sigaddset(&signals, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

void polls_epoll_set(void) {
  event = eventfd(0, 0);
  await_result(write_event, set_of(set_of(event)));
}

void polls_signalfd(void) {
  block_signal();
  await_result(send_signal, signalfd(-1, &signals, 0));
}

void sees_pending_signal(void) {
  block_signal();
  pthread_t worker;
  pthread_create(&worker, NULL, send_signal, NULL);
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, SIGUSR1)) assert(result == 42);
  pthread_join(worker, NULL);
}

// As in a server's table of connections, a slot belongs to whoever has the number.
static int uses[64];

static void* serve(void* unused) {
  const int descriptor = eventfd(0, 0);
#ifdef CLOSES_FIRST
  close(descriptor);
  uses[descriptor]++;  // BUG
#else
  uses[descriptor]++;
  close(descriptor);
#endif
  return unused;
}

void reuses_number(void) {
  pthread_t other;
  pthread_create(&other, NULL, serve, NULL);
  serve(NULL);
  pthread_join(other, NULL);
}

int main(void) { RUN(); }
