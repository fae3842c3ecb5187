// Another thread disarms a timer between `epoll_wait` and `read`, and the read then blocks for ever.
// CASE: => bug:deadlock
// CASE: --strategy flip => bug:deadlock
// CASE: -DFLAGS=TFD_NONBLOCK => verified
// CASE: --sleeps order => verified
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#ifndef FLAGS
#define FLAGS 0
#endif

static int timer, stop, set;

static void* serve(void* unused) {
  struct epoll_event event;
  while (epoll_wait(set, &event, 1, -1) == 1 && event.data.fd == timer) read(timer, &(long){0}, 8);  // BUG
  return unused;
}

int main(void) {
  timer = timerfd_create(CLOCK_MONOTONIC, FLAGS);
  stop = eventfd(0, 0);
  set = epoll_create1(0);
  epoll_ctl(set, EPOLL_CTL_ADD, timer, &(struct epoll_event){EPOLLIN, {.fd = timer}});
  epoll_ctl(set, EPOLL_CTL_ADD, stop, &(struct epoll_event){EPOLLIN, {.fd = stop}});
  pthread_t thread;
  pthread_create(&thread, NULL, serve, NULL);
  timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 1}, NULL);
  timerfd_settime(timer, 0, &(struct itimerspec){0}, NULL);
  eventfd_write(stop, 1);
  pthread_join(thread, NULL);
}
