// A timer never expires early, and has expired after a sleep that is long enough. Since a thread can be held
// up, an expiry can also come together with another event, and a read can count two.
// CASE: -DTEST=keeps_time => verified
// CASE: -DTEST=keeps_time --sleeps order => verified
// CASE: -DTEST=comes_alone => bug:assertion
// CASE: -DTEST=comes_alone --sleeps order => verified
// CASE: -DTEST=counts_one => bug:assertion
// CASE: -DTEST=counts_one --sleeps order => verified
// CASE: -DTEST=is_never_read => bug:deadlock
#include <assert.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

static int timer;
static const struct itimerspec each_second = {{1, 0}, {1, 0}};

static long expiries(void) {
  long count = 0;
  read(timer, &count, sizeof count);
  return count;
}

void keeps_time(void) {
  struct itimerspec setting = {0};
  clock_gettime(CLOCK_REALTIME, &setting.it_value);
  setting.it_value.tv_sec += 5;
  timerfd_settime(timer, TFD_TIMER_ABSTIME, &setting, NULL);
  assert(expiries() == 1 && time(NULL) >= setting.it_value.tv_sec);

  timerfd_settime(timer, 0, &each_second, NULL);
  usleep(3500000);
  assert(poll(&(struct pollfd){timer, POLLIN}, 1, 0) == 1 && expiries() >= 3);
  timerfd_gettime(timer, &setting);
  assert(setting.it_interval.tv_sec == 1 && setting.it_value.tv_sec <= 1);
}

void comes_alone(void) {
  timerfd_settime(timer, 0, &each_second, NULL);
  assert(poll((struct pollfd[]){{timer, POLLIN}, {eventfd(1, 0), POLLIN}}, 2, -1) == 1);  // BUG
}

void counts_one(void) {
  timerfd_settime(timer, 0, &each_second, NULL);
  assert(expiries() == 1);  // BUG
}

void is_never_read(void) {
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN | EPOLLET};
  epoll_ctl(set, EPOLL_CTL_ADD, timer, &event);
  timerfd_settime(timer, 0, &each_second, NULL);
  for (int tick = 0; tick < 2; tick++) epoll_wait(set, &event, 1, -1);  // BUG
}

int main(void) {
  timer = timerfd_create(CLOCK_REALTIME, 0);
  TEST();
}
