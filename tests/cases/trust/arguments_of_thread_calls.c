// Calls on threads check their handles, names, attributes and priorities.
// CASE: -DRUN=name_is_freed => bug:use-after-free
// CASE: -DRUN=joined_thread_is_pinned => bug:sync-misuse
// CASE: -DRUN=attributes_are_destroyed => bug:data-race
// CASE: -DRUN=bad_settings_fail => verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static pthread_attr_t attributes;

static void* rest(void* unused) { return NULL; }

static void* create(void* unused) {
  pthread_t helper;
  pthread_create(&helper, &attributes, rest, NULL);
  pthread_join(helper, NULL);
  return NULL;
}

void name_is_freed(void) {
  char* name = strdup("main");
  free(name);
  pthread_setname_np(pthread_self(), name);
}

void joined_thread_is_pinned(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, rest, NULL);
  pthread_join(worker, NULL);
  cpu_set_t processors = {{1}};
  pthread_setaffinity_np(worker, sizeof processors, &processors);
}

void attributes_are_destroyed(void) {
  pthread_attr_init(&attributes);
  pthread_t worker;
  pthread_create(&worker, NULL, create, NULL);
  pthread_attr_destroy(&attributes);
  pthread_join(worker, NULL);
}

void bad_settings_fail(void) {
  struct sched_param wanted = {.sched_priority = 10};
  assert(pthread_setschedparam(pthread_self(), SCHED_OTHER, &wanted) == EINVAL);
  cpu_set_t none = {0};
  assert(pthread_setaffinity_np(pthread_self(), sizeof none, &none) == EINVAL);
  pthread_attr_init(&attributes);
  pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
  pthread_attr_setschedpolicy(&attributes, SCHED_FIFO);
  pthread_t worker;
  assert(pthread_create(&worker, &attributes, rest, NULL) == EINVAL);
}

int main(void) { RUN(); }
