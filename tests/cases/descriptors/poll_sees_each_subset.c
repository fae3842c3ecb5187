// Two threads make a descriptor ready each. A wait sees the first (1), the second (2) or both (3), and none (0)
// only if it has a time-out.
// CASE: -DWAIT=by_poll -DLIMIT=-1 -DNEVER=0 => verified
// CASE: -DWAIT=by_poll -DLIMIT=-1 -DNEVER=2 --strategy dpor => bug:assertion
// CASE: -DWAIT=by_poll -DLIMIT=50 -DNEVER=0 --strategy graph => bug:assertion
// CASE: -DWAIT=by_poll -DLIMIT=50 -DNEVER=0 --sleeps order => verified
// CASE: -DWAIT=by_select -DLIMIT=-1 -DNEVER=0 => verified
// CASE: -DWAIT=by_select -DLIMIT=-1 -DNEVER=3 --strategy flip => bug:assertion
// CASE: -DWAIT=by_epoll -DLIMIT=-1 -DNEVER=0 => verified
// CASE: -DWAIT=by_epoll -DLIMIT=-1 -DNEVER=2 --strategy graph => bug:assertion
// CASE: -DWAIT=by_epoll -DLIMIT=50 -DNEVER=3 --strategy dpor => bug:assertion
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>

static int bells[2];

int by_poll(void) {
  struct pollfd entries[] = {{bells[0], POLLIN}, {bells[1], POLLIN}};
  poll(entries, 2, LIMIT);
  return (entries[0].revents != 0) + 2 * (entries[1].revents != 0);
}

int by_select(void) {
  fd_set set;
  FD_ZERO(&set);
  for (int i = 0; i < 2; i++) FD_SET(bells[i], &set);
  select(bells[1] + 1, &set, NULL, NULL, NULL);
  return FD_ISSET(bells[0], &set) + 2 * FD_ISSET(bells[1], &set);
}

int by_epoll(void) {
  const int set = epoll_create1(0);
  for (int i = 0; i < 2; i++) epoll_ctl(set, EPOLL_CTL_ADD, bells[i], &(struct epoll_event){EPOLLIN, {.fd = 1 << i}});
  struct epoll_event events[2];
  int seen = 0;
  for (int count = epoll_wait(set, events, 2, LIMIT); count > 0; count--) seen |= events[count - 1].data.fd;
  return seen;
}

static void* ring(void* bell) { return (void*)(long)eventfd_write(*(int*)bell, 1); }

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) bells[i] = eventfd(0, 0);
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, ring, &bells[i]);
  assert(WAIT() != NEVER);  // BUG
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}
