// A local is gone when its block or its function ends, even for another thread or a later frame.
// CASE: -DFAULT=after_return => bug:use-after-free
// CASE: -DFAULT=after_scope => bug:use-after-free
// CASE: -DFAULT=from_other_thread => bug:use-after-free
// CASE: -DFAULT=freed_mutex => bug:use-after-free
// CASE: -DFAULT=after_realloc => bug:use-after-free
// CASE: -DFAULT=interior_free => bug:invalid-free
// CASE: -DFAULT=many_frames => verified
#include <pthread.h>
#include <stdlib.h>

static int *kept;
static pthread_t thread;

static void keep(int *pointer) { kept = pointer; }
static void keep_a_local(void) { keep(&(int){1}); }
static void *bump(void *cell) { return ++*(int *)cell, NULL; }
static void *lock(void *mutex) { return pthread_mutex_lock(mutex), NULL; }
static void start_on_a_local(void) { pthread_create(&thread, NULL, bump, &(int){1}); }

int after_return(void) {
  keep_a_local();
  int *dangling = kept;
  keep_a_local();
  return *dangling;
}

int after_scope(void) {
  {
    int inner = 1;
    keep(&inner);
  }
  return *kept;
}

int from_other_thread(void) { return start_on_a_local(), pthread_join(thread, NULL); }

int freed_mutex(void) {
  pthread_mutex_t *mutex = calloc(1, sizeof *mutex);
  pthread_create(&thread, NULL, lock, mutex);
  free(mutex);
  return pthread_join(thread, NULL);
}

int after_realloc(void) {
  int *old = calloc(1, sizeof *old);
  kept = realloc(old, 64);
  return *old;
}

int interior_free(void) { return free((char *)malloc(8) + 4), 0; }

int many_frames(void) {
  for (int i = 0; i < 100000; i++) keep_a_local();
  return 0;
}

int main(void) { return FAULT(); }
