// What a signal does to each kind of blocked call, as signal(7) says. The sender sleeps until the call has
// blocked, and lets it go on after another sleep. Every row passes natively too.
// CASE: --sleeps order -DFLAGS=0 => verified
// CASE: --sleeps order -DFLAGS=SA_RESTART => verified
// CASE: --sleeps order -DFLAGS=SA_RESTART --strategy flip => verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE = 20000, LONG_WAIT = 60 };

static pthread_t main_thread;
static volatile sig_atomic_t handled;
static sem_t semaphore;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static int ends[2], word, is_set;
static char byte;

static void note(int signal) { handled++; }

static void post(void) { sem_post(&semaphore); }
static void fill(void) { write(ends[1], "x", 1); }
static void wake(void) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1); }
static void nothing(void) {}

static void set(void) {
  pthread_mutex_lock(&mutex);
  is_set = 1;
  pthread_cond_signal(&condition);
  pthread_mutex_unlock(&mutex);
}

static void* interrupt(void* release) {
  usleep(PAUSE);
  pthread_kill(main_thread, SIGUSR1);
  usleep(PAUSE);
  ((void (*)(void))release)();
  return NULL;
}

static pthread_t start(void (*release)(void)) {
  handled = 0;
  sem_init(&semaphore, 0, 0);
  pthread_t sender;
  pthread_create(&sender, NULL, interrupt, release);
  return sender;
}

#define CHECK(release, call, is_interrupted)                               \
  do {                                                                     \
    pipe(ends);                                                            \
    readable = (struct pollfd){ends[0], POLLIN};                           \
    const pthread_t sender = start(release);                               \
    const long result = call;                                              \
    assert((is_interrupted) ? result < 0 && errno == EINTR : result >= 0); \
    assert(handled == 1);                                                  \
    pthread_join(sender, NULL);                                            \
  } while (0)

static long wait_until_set(void) {
  pthread_mutex_lock(&mutex);
  const int error = pthread_cond_wait(&condition, &mutex);
  assert(is_set);
  pthread_mutex_unlock(&mutex);
  return -error;
}

static long wait_in_epoll(void) {
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN};
  epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event);
  return epoll_wait(set, &event, 1, -1);
}

int main(void) {
  main_thread = pthread_self();
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note, .sa_flags = FLAGS}, NULL);
  struct timespec long_wait = {LONG_WAIT}, far_off = {time(NULL) + LONG_WAIT}, left;
  struct pollfd readable;
  sigset_t none, first, second;
  sigemptyset(&none);
  sigemptyset(&first);
  sigaddset(&first, SIGUSR1);
  sigemptyset(&second);
  sigaddset(&second, SIGUSR2);

  CHECK(post, sem_wait(&semaphore), !FLAGS);
  CHECK(fill, read(ends[0], &byte, 1), !FLAGS);
  CHECK(wake, syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL), !FLAGS);

  CHECK(post, sem_timedwait(&semaphore, &far_off), 1);
  CHECK(wake, syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &long_wait), 1);
  CHECK(fill, poll(&readable, 1, -1), 1);
  CHECK(fill, wait_in_epoll(), 1);
  CHECK(nothing, select(0, NULL, NULL, NULL, NULL), 1);
  CHECK(nothing, pause(), 1);
  CHECK(nothing, sigwaitinfo(&second, NULL), 1);
  CHECK(nothing, usleep(900000), 1);
  CHECK(nothing, nanosleep(&long_wait, &left), 1);
  assert(left.tv_sec == LONG_WAIT - 1);
  unsigned seconds;
  CHECK(nothing, seconds = sleep(LONG_WAIT), 0);
  assert(seconds == LONG_WAIT - 1);

  CHECK(set, wait_until_set(), 0);

  sigprocmask(SIG_BLOCK, &first, NULL);
  CHECK(nothing, sigsuspend(&none), 1);
  CHECK(fill, ppoll(&readable, 1, NULL, &none), 1);
  CHECK(nothing, pselect(0, NULL, NULL, NULL, NULL, &none), 1);
  sigprocmask(SIG_BLOCK, NULL, &none);
  assert(sigismember(&none, SIGUSR1));
}
