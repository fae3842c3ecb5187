// Under --sleeps order, time passes only when no thread can go on, and the earliest deadline comes first.
// CASE: --sleeps order -DRUN=earliest_first => verified assuming:order
// CASE: --sleeps race -DRUN=earliest_first => bug:assertion assuming:race
// CASE: --sleeps order -DRUN=ties_run_side_by_side => bug:assertion
// CASE: --sleeps order -DRUN=sleep_protects_no_data => bug:data-race
// CASE: --sleeps order -DRUN=stores_are_seen_after_sleep => verified
// CASE: --sleeps order -DRUN=stores_are_seen_after_sleep --strategy sample --max-runs 500 => inconclusive
// CASE: --sleeps order -DRUN=poll_keeps_its_beat => verified
// CASE: --sleeps order -DRUN=poll_is_in_vain => bug:hang
// CASE: --sleeps order -DRUN=spin_lets_time_pass => verified
// CASE: --sleeps order -DRUN=clock_guards_a_spin => verified
// CASE: --sleeps order -DRUN=cancel_ends_waits => verified
// CASE: --sleeps order -DRUN=exit_leaves_sleeper => verified
// CASE: --sleeps order -DRUN=join_has_limit => verified
// CASE: --sleeps order -DRUN=busy_until_stopped --max-runs 20 => inconclusive reason:busy executions>=1
// CASE: --sleeps order -DRUN=slow_is_no_bug --max-runs 20 => inconclusive reason:busy
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static atomic_int flag, count;
static int plain;
static sem_t never;

static pthread_t start(void* (*routine)(void*), long argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, (void*)argument);
  return thread;
}

static long milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct timespec in_seconds(int seconds) { return (struct timespec){time(NULL) + seconds}; }

static void* set_flag_after(void* delay) {
  usleep((long)delay * 1000);
  flag = 1;
  return NULL;
}

void earliest_first(void) {
  pthread_t setter = start(set_flag_after, 20);
  usleep(10000);
  assert(flag == 0);  // BUG
  usleep(20000);
  assert(flag == 1);  // BUG
  pthread_join(setter, NULL);
}

static void* add_after_sleep(void* unused) {
  sleep(1);
  count = count + 1;
  return NULL;
}

void ties_run_side_by_side(void) {
  pthread_t first = start(add_after_sleep, 0), second = start(add_after_sleep, 0);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  assert(count == 2);  // BUG
}

static void* write_plain(void* unused) {
  plain = 1;  // BUG
  return NULL;
}

void sleep_protects_no_data(void) {
  pthread_t writer = start(write_plain, 0);
  sleep(1);
  assert(plain == 1);  // BUG
  pthread_join(writer, NULL);
}

static void* store_relaxed(void* unused) {
  atomic_store_explicit(&flag, 1, memory_order_relaxed);
  return NULL;
}

void stores_are_seen_after_sleep(void) {
  pthread_t writer = start(store_relaxed, 0);
  sleep(1);
  assert(atomic_load_explicit(&flag, memory_order_relaxed) == 1);
  pthread_join(writer, NULL);
}

// A million rounds are more than a run has steps for.
void poll_keeps_its_beat(void) {
  long begin = milliseconds();
  pthread_t setter = start(set_flag_after, 3000001);
  while (!flag) usleep(3000);
  assert(milliseconds() - begin == 3000003);
  pthread_join(setter, NULL);
}

void poll_is_in_vain(void) {
  start(set_flag_after, 5);
  while (flag != 2)  // BUG
    usleep(1000);
}

void spin_lets_time_pass(void) {
  pthread_t setter = start(set_flag_after, 100);
  while (!flag) sched_yield();
  pthread_join(setter, NULL);
}

void clock_guards_a_spin(void) {
  pthread_t setter = start(set_flag_after, 100);
  for (long begin = milliseconds(); !flag && milliseconds() - begin < 1000;) sched_yield();
  assert(flag);
  pthread_join(setter, NULL);
}

static void* wait_in_vain(void* on_semaphore) {
  struct timespec limit = in_seconds(100);
  if (on_semaphore)
    sem_timedwait(&never, &limit);
  else
    sleep(100);
  assert(!"the wait ends first");
}

void cancel_ends_waits(void) {
  sem_init(&never, 0, 0);
  long begin = milliseconds();
  for (long on_semaphore = 0; on_semaphore < 2; on_semaphore++) {
    pthread_t waiter = start(wait_in_vain, on_semaphore);
    sleep(1);
    pthread_cancel(waiter);
    pthread_join(waiter, NULL);
  }
  assert(milliseconds() - begin == 2000);
}

void exit_leaves_sleeper(void) { pthread_detach(start(wait_in_vain, 0)); }

void join_has_limit(void) {
  pthread_t setter = start(set_flag_after, 5000);
  struct timespec soon = in_seconds(2), late = in_seconds(8);
  assert(pthread_timedjoin_np(setter, NULL, &soon) == ETIMEDOUT);
  assert(pthread_timedjoin_np(setter, NULL, &late) == 0);
}

static void* count_until_stopped(void* unused) {
  while (!flag) count++;
  return NULL;
}

void busy_until_stopped(void) {
  pthread_t worker = start(count_until_stopped, 0);
  sleep(1);
  flag = 1;
  pthread_join(worker, NULL);
}

static void* count_far(void* unused) {
  for (int i = 0; i < 70000; i++) count++;
  return NULL;
}

void slow_is_no_bug(void) {
  pthread_t worker = start(count_far, 0);
  sleep(1);
  assert(count == 70000);
  pthread_join(worker, NULL);
}

int main(void) { RUN(); }
