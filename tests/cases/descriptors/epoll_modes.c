// Two bytes are written one by one, and the loop reads one for each event. That is right for a level-triggered
// member. An edge-triggered one may have a single event for both, and a one-shot one must be armed again.
// CASE: -DMODE=0 => verified
// CASE: -DMODE=EPOLLET => bug:deadlock
// CASE: -DMODE=EPOLLET --strategy flip => bug:deadlock
// CASE: -DMODE=EPOLLET -DREARM => verified
// CASE: -DMODE=EPOLLONESHOT => bug:deadlock
// CASE: -DMODE=EPOLLONESHOT -DREARM => verified
#include <assert.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <unistd.h>

static int ends[2];

static void* serve(void* unused) {
  const int set = epoll_create1(0);
  struct epoll_event wanted = {EPOLLIN | MODE, {.fd = ends[0]}}, event;
  epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &wanted);
  for (int taken = 0; taken < 2; taken++) {
    assert(epoll_wait(set, &event, 1, -1) == 1);  // BUG
    assert(event.events == EPOLLIN && read(event.data.fd, &(char){0}, 1) == 1);
#ifdef REARM
    epoll_ctl(set, EPOLL_CTL_MOD, ends[0], &wanted);
#endif
  }
  return unused;
}

int main(void) {
  pipe(ends);
  pthread_t thread;
  pthread_create(&thread, NULL, serve, NULL);
  write(ends[1], "a", 1);
  write(ends[1], "b", 1);
  pthread_join(thread, NULL);
}
