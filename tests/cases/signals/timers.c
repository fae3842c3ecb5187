// Timers on virtual time. Each function that is `verified` passes natively too.
// CASE: -DRUN=alarm_ends_a_sleep => verified
// CASE: -DRUN=alarm_ends_a_sleep --sleeps order => verified
// CASE: -DRUN=alarm_ends_a_read => bug:deadlock
// CASE: -DRUN=alarm_ends_a_read --sleeps order => verified
// CASE: -DRUN=alarm_is_cancelled => bug:assertion
// CASE: -DRUN=alarm_is_cancelled --sleeps order => verified
// CASE: -DRUN=nothing_comes_after_cancelling => verified
// CASE: -DRUN=nothing_comes_after_cancelling --strategy flip => verified
// CASE: -DRUN=watchdog_is_silent => verified assuming:timer
// CASE: -DRUN=interval_timer_ticks --sleeps order => verified
// CASE: -DRUN=overruns_are_counted --sleeps order => verified
// CASE: -DRUN=timer_signals_one_thread => verified
// CASE: -DRUN=periodic_timer_starts_threads --sleeps order => verified
// CASE: -DRUN=periodic_timer_starts_threads --strategy dpor => bug:assertion
// CASE: -DRUN=rearmed_alarm_comes_early --strategy graph => bug:assertion
// CASE: -DRUN=settings_read_back => verified
// CASE: -DRUN=processor_time_is_a_gap => inconclusive reason:timer
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, PERIOD = 20 * MILLISECOND };

static volatile sig_atomic_t ticks;
static timer_t timer;
static sigset_t alarms;

static void tick(int signal) { ticks++; }

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000L * MILLISECOND + time.tv_nsec;
}

static void handle_alarms(void) { sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL); }

static void block_alarms(void) {
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarms, NULL);
}

static void arm(long first, long interval) {
  assert(timer_settime(timer, 0, &(struct itimerspec){{0, interval}, {0, first}}, NULL) == 0);
}

void alarm_ends_a_sleep(void) {
  handle_alarms();
  const long start = now();
  alarm(1);
  sleep(3);
  assert(ticks == 1 && now() - start >= 1000L * MILLISECOND);
}

void alarm_ends_a_read(void) {
  handle_alarms();
  int ends[2];
  pipe(ends);
  alarm(1);
  char byte;
  assert(read(ends[0], &byte, 1) < 0 && errno == EINTR);  // BUG
}

void alarm_is_cancelled(void) {
  handle_alarms();
  alarm(60);
  alarm(0);
  assert(ticks == 0);  // BUG
}

void nothing_comes_after_cancelling(void) {
  handle_alarms();
  alarm(1);
  const unsigned left = alarm(0);
  assert(ticks == (left == 0));
  sleep(2);
  assert(ticks == (left == 0));
}

void watchdog_is_silent(void) {
  alarm(60);
  block_alarms();
  pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
  assert(alarm(0) == 60);
}

void interval_timer_ticks(void) {
  handle_alarms();
  const long start = now();
  setitimer(ITIMER_REAL, &(struct itimerval){{0, PERIOD / 1000}, {0, PERIOD / 1000}}, NULL);
  while (ticks < 3) pause();
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  assert((now() - start) / PERIOD == 3);
}

void overruns_are_counted(void) {
  block_alarms();
  timer_create(CLOCK_MONOTONIC, NULL, &timer);
  arm(PERIOD, PERIOD);
  nanosleep(&(struct timespec){0, 3 * PERIOD + PERIOD / 2}, NULL);
  siginfo_t details;
  assert(sigwaitinfo(&alarms, &details) == SIGALRM && details.si_code == SI_TIMER);
  assert(details.si_overrun == 2 && timer_getoverrun(timer) == 2);
  assert(sigwaitinfo(&alarms, &details) == SIGALRM && details.si_overrun == 0);
  timer_delete(timer);
}

static void* await_own_timer(void* value) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM, .sigev_value.sival_ptr = value};
  event._sigev_un._tid = gettid();
  timer_create(CLOCK_REALTIME, &event, &timer);
  block_alarms();
  arm(PERIOD, 0);
  siginfo_t details;
  assert(sigwaitinfo(&alarms, &details) == SIGALRM && details.si_value.sival_ptr == value);
  return NULL;
}

void timer_signals_one_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, await_own_timer, &thread);
  pthread_join(thread, NULL);
}

static void post(union sigval semaphore) { sem_post(semaphore.sival_ptr); }

void periodic_timer_starts_threads(void) {
  static sem_t expiries;
  sem_init(&expiries, 0, 0);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = post, .sigev_value.sival_ptr = &expiries};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  const long start = now();
  arm(PERIOD, PERIOD);
  for (int i = 0; i < 3; i++) sem_wait(&expiries);
  assert(timer_delete(timer) == 0 && (now() - start) / PERIOD == 3);  // BUG
}

void rearmed_alarm_comes_early(void) {
  handle_alarms();
  alarm(1);
  sleep(2);
  alarm(1);
  alarm(0);
  assert(ticks == 1);  // BUG
}

void settings_read_back(void) {
  assert(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer) == 0);
  struct itimerspec setting = {0}, old;
  clock_gettime(CLOCK_MONOTONIC, &setting.it_value);
  setting.it_value.tv_sec += 10;
  assert(timer_settime(timer, TIMER_ABSTIME, &setting, &old) == 0 && old.it_value.tv_sec == 0);
  assert(timer_gettime(timer, &old) == 0 && old.it_value.tv_sec == 9);
  arm(MILLISECOND, 0);
  usleep(2000);
  assert(timer_gettime(timer, &old) == 0 && old.it_value.tv_nsec == 0);
  setting.it_value.tv_nsec = -1;
  assert(timer_settime(timer, 0, &setting, NULL) < 0 && errno == EINVAL);
  assert(timer_delete(timer) == 0 && timer_gettime(timer, &old) < 0 && errno == EINVAL);
  assert(timer_create(CLOCK_MONOTONIC_RAW, NULL, &timer) < 0 && errno == ENOTSUP);
  assert(timer_create(CLOCK_REALTIME, &(struct sigevent){.sigev_signo = 65}, &timer) < 0 && errno == EINVAL);
}

void processor_time_is_a_gap(void) {
  signal(SIGPROF, tick);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 1}, NULL);
}

int main(void) { RUN(); }
