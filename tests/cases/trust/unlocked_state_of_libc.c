// What libc reads and writes with no lock can race.
// CASE: -DRUN=draws_in_threads => bug:data-race
// CASE: -DRUN=draws_with_rand => verified
// CASE: -DRUN=looks_up_during_change => inconclusive
// CASE: -DRUN=looks_up_in_threads => verified
// CASE: -DRUN=key_comes_late => bug:data-race
// CASE: -DRUN=shares_old_state => bug:data-race
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;
static int old_state;

static void* call(void* function) {
  ((void (*)(void))function)();
  return NULL;
}

static void together(void (*in_worker)(void), void (*in_main)(void)) {
  pthread_t worker;
  pthread_create(&worker, NULL, call, (void*)in_worker);
  in_main();
  pthread_join(worker, NULL);
}

static void draw_unlocked(void) { drand48(); }
static void draw_locked(void) { rand(); }
static void look_up(void) { getenv("LOG_LEVEL"); }
static void change(void) { setenv("MODE", "fast", 1); }
static void use_key(void) { pthread_getspecific(key); }
static void make_key(void) { pthread_key_create(&key, NULL); }
static void disable(void) { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &old_state); }

void draws_in_threads(void) { together(draw_unlocked, draw_unlocked); }
void draws_with_rand(void) { together(draw_locked, draw_locked); }
void looks_up_during_change(void) { together(look_up, change); }
void looks_up_in_threads(void) { together(look_up, look_up); }
void key_comes_late(void) { together(use_key, make_key); }
void shares_old_state(void) { together(disable, disable); }

int main(void) { RUN(); }
