// What a thread sets about itself reads back, and is inherited. Each assertion also holds natively.
// CASE: -DRUN=settings_are_inherited => verified
// CASE: -DRUN=another_thread_renames => bug:assertion
// CASE: -DRUN=attributes_pin_a_thread => verified
// CASE: -DRUN=cycles_follow_the_clock => verified
// CASE: -DRUN=makes_unknown_call => inconclusive reason:perf_event_open reason:thread_settings.c:
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static int has_name(pthread_t thread, const char* wanted) {
  char name[16];
  return pthread_getname_np(thread, name, sizeof name) == 0 && strcmp(name, wanted) == 0;
}

static void run(void* (*routine)(void*), const pthread_attr_t* attributes) {
  pthread_t thread;
  pthread_create(&thread, attributes, routine, NULL);
  pthread_join(thread, NULL);
}

static void* check_inherited(void* unused) {
  assert(has_name(pthread_self(), "a name that is "));
  assert(getpriority(PRIO_PROCESS, 0) == 19 && prctl(PR_GET_TIMERSLACK) == 1000);
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t niceness, priority;
    uint64_t rest[3];
  } attributes;
  assert(syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0);
  assert(attributes.policy == SCHED_BATCH && attributes.niceness == 19);
  assert(pthread_setname_np(pthread_self(), "child") == 0);
  return NULL;
}

void settings_are_inherited(void) {
  assert(pthread_setname_np(pthread_self(), "a name that is too long") == ERANGE);
  assert(prctl(PR_SET_NAME, "a name that is too long") == 0 && prctl(PR_SET_TIMERSLACK, 1000) == 0);
  assert(setpriority(PRIO_PROCESS, gettid(), 100) == 0);
  assert(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0);
  run(check_inherited, NULL);
  assert(has_name(pthread_self(), "a name that is "));
}

static pthread_barrier_t done;

static void* look_at_name(void* unused) {
  int is_renamed = has_name(pthread_self(), "worker");
  pthread_barrier_wait(&done);
  assert(is_renamed);  // BUG
  return NULL;
}

// This is the one function with a bug: the thread may look before it is renamed.
void another_thread_renames(void) {
  pthread_t thread;
  pthread_barrier_init(&done, NULL, 2);
  pthread_create(&thread, NULL, look_at_name, NULL);
  pthread_setname_np(thread, "worker");
  pthread_barrier_wait(&done);
  pthread_join(thread, NULL);
}

static void* check_pinned(void* unused) {
  cpu_set_t processors;
  assert(pthread_getaffinity_np(pthread_self(), sizeof processors, &processors) == 0);
  assert(CPU_COUNT(&processors) == 1 && sched_getcpu() == 1);
  pthread_attr_t attributes;
  size_t size;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  assert(size == 1 << 20);
  return NULL;
}

void attributes_pin_a_thread(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setaffinity_np(&attributes, sizeof(cpu_set_t), &(cpu_set_t){{2}});
  pthread_attr_setstacksize(&attributes, 1 << 20);
  run(check_pinned, &attributes);
  pthread_attr_destroy(&attributes);
}

void cycles_follow_the_clock(void) {
  uint32_t low, high;
  unsigned processor;
  uint64_t first = __builtin_ia32_rdtsc();
  usleep(1000);
  asm volatile("rdtsc" : "=a"(low), "=d"(high));
  uint64_t second = (uint64_t)high << 32 | low;
  assert(second > first + 100000 && __builtin_ia32_rdtscp(&processor) > second);
}

void makes_unknown_call(void) { syscall(SYS_perf_event_open, NULL, 0, 0, 0, 0); }

int main(void) { RUN(); }
