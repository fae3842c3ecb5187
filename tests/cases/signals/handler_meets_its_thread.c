// What goes wrong when a handler and the code that it interrupts share memory, and what does not.
// CASE: -DRUN=loses_an_update => bug:assertion
// CASE: -DRUN=clobbers_errno => bug:assertion
// CASE: -DRUN=exits_on_half_a_change => bug:assertion
// CASE: -DRUN=jumps_out_of_half_a_change => bug:assertion
// CASE: -DRUN=ends_a_spin_loop => verified
// CASE: -DRUN=ends_a_spin_loop --strategy flip => verified
// CASE: -DRUN=ends_a_spin_loop --strategy sample --max-runs 200 => inconclusive reason:sampl
// CASE: -DRUN=comes_before_what_its_sender_does_next => verified
// CASE: -DRUN=sees_what_its_sender_wrote => verified
// CASE: -DRUN=misses_what_its_sender_writes_later => bug:data-race
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_t main_thread, sender;
static volatile sig_atomic_t count, copy;
static int* volatile place;
static int message;
static atomic_int relaxed_message;
static sem_t sent;
static sigjmp_buf way_out;

static void* send(void* later) {
  message = 1;
  atomic_store_explicit(&relaxed_message, 1, memory_order_relaxed);
  pthread_kill(main_thread, SIGUSR1);
  if (later) message = 1;  // BUG
  sem_post(&sent);
  return NULL;
}

static void start(void (*handler)(int), void* later) {
  main_thread = pthread_self();
  sem_init(&sent, 0, 0);
  signal(SIGUSR1, handler);
  pthread_create(&sender, NULL, send, later);
}

static void add_one(int signal) { count++; }
static void fail_a_call(int signal) { close(-1); }
static void jump(int signal) { siglongjmp(way_out, 1); }
static void give_place(int signal) { place = &message; }

static void check_and_exit(int signal) {
  assert(count == copy);  // BUG
  _exit(0);
}

static void read_message(int signal) {
  assert(message == 1);  // BUG
  assert(atomic_load_explicit(&relaxed_message, memory_order_relaxed) == 1);
}

void loses_an_update(void) {
  start(add_one, NULL);
  count++;
  pthread_join(sender, NULL);
  assert(count == 2);  // BUG
}

void clobbers_errno(void) {
  start(fail_a_call, NULL);
  unlink("no-such-file");
  assert(errno == ENOENT);  // BUG
  pthread_join(sender, NULL);
}

void exits_on_half_a_change(void) {
  start(check_and_exit, NULL);
  count = 1;
  copy = 1;
  pthread_join(sender, NULL);
}

void jumps_out_of_half_a_change(void) {
  if (sigsetjmp(way_out, 1) == 0) {
    start(jump, NULL);
    count = 1;
    copy = 1;
    for (;;) pause();
  }
  assert(count == copy);  // BUG
}

void ends_a_spin_loop(void) {
  start(add_one, NULL);
  while (count == 0) continue;
  pthread_join(sender, NULL);
}

void comes_before_what_its_sender_does_next(void) {
  start(give_place, NULL);
  while (sem_wait(&sent) != 0) continue;
  assert(*place == 1);
  pthread_join(sender, NULL);
}

void sees_what_its_sender_wrote(void) {
  start(read_message, NULL);
  pthread_join(sender, NULL);
}

void misses_what_its_sender_writes_later(void) {
  start(read_message, &sent);
  pthread_join(sender, NULL);
}

int main(void) { RUN(); }
