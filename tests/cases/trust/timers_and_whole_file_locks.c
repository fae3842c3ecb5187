// `setitimer` gives back the earlier timer, and only an exclusive `flock` guards the counter.
// CASE: -DKIND=LOCK_EX|LOCK_NB => clean
// CASE: -DKIND=LOCK_SH => unproved
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/time.h>
#include <unistd.h>

static int count;
static void* work(void* unused) {
  int fd = open("lock", O_RDWR | O_CREAT, 0600);
  if (flock(fd, KIND) == 0) count++;
  close(fd);
  return 0;
}
int main(void) {
  struct itimerval timer = {{2, 0}, {60, 0}}, none = {0}, old;
  setitimer(ITIMER_REAL, &timer, 0);
  setitimer(ITIMER_REAL, &none, &old);
  assert(old.it_value.tv_sec > 50 && old.it_interval.tv_sec == 2);
  pthread_t t;
  pthread_create(&t, 0, work, 0);
  work(0);
  pthread_join(t, 0);
}
