// An answer about the process is one that Linux gives, or a gap, or comes with an assumption.
// CASE: -DRUN=has_parent => verified assuming:ids
// CASE: -DRUN=asks_for_processor => verified assuming:processor
// CASE: -DRUN=asks_for_terminal => verified assuming:terminal
// CASE: -DRUN=reads_nothing => verified assuming:input
// CASE: -DRUN=looks_up => verified assuming:environment
// CASE: -DRUN=asks_if_privileged => verified assuming:environment
// CASE: -DRUN=asks_for_seed => inconclusive reason:random
// CASE: -DRUN=frees_pages => verified assuming:MADV_FREE
// CASE: -DRUN=handler_reads_context => verified assuming:signal
// CASE: -DRUN=starts_after_join => verified assuming:ended
// CASE: -DRUN=fits_small_stack => verified assuming:stack
// CASE: -DRUN=overfills_small_stack => inconclusive reason:stack
// CASE: -DRUN=asks_for_attributes => verified
// CASE: -DRUN=asks_for_membarrier => inconclusive reason:membarrier
// CASE: -DRUN=stops_itself => inconclusive reason:stops
// CASE: -DRUN=mixes_futexes => inconclusive reason:futex
#define _GNU_SOURCE
#include <assert.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum { page = 4096, small_stack = 64 * 1024 };

static volatile long answer;

void has_parent(void) { assert(getppid() != 1); }
void asks_for_processor(void) { answer = sched_getcpu(); }
void asks_for_terminal(void) { answer = isatty(STDOUT_FILENO); }
void reads_nothing(void) { answer = getchar(); }
void looks_up(void) { answer = getenv("HOME") != NULL; }
void asks_for_membarrier(void) { assert(syscall(SYS_membarrier, 0, 0, 0) > 0); }
void stops_itself(void) { raise(SIGSTOP); }

void frees_pages(void) {
  madvise(mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), page, MADV_FREE);
}

static void sample(int signal, siginfo_t* details, void* context) {
  answer = ((ucontext_t*)context)->uc_mcontext.gregs[REG_RIP];
}

void handler_reads_context(void) {
  const struct sigaction action = {.sa_sigaction = sample, .sa_flags = SA_SIGINFO};
  sigaction(SIGUSR1, &action, NULL);
  raise(SIGUSR1);
  assert(answer != 0);
}

static void* idle(void* unused) { return unused; }

static void* format(void* unused) {
  char text[2 * small_stack];
  answer = snprintf(text, sizeof text, "%p", unused);
  return unused;
}

static void run_thread(void* (*routine)(void*), const pthread_attr_t* attributes) {
  pthread_t thread;
  pthread_create(&thread, attributes, routine, NULL);
  pthread_join(thread, NULL);
}

static void run_on_small_stack(void* (*routine)(void*)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, small_stack);
  run_thread(routine, &attributes);
}

void starts_after_join(void) {
  run_thread(idle, NULL);
  run_thread(format, NULL);
}

void fits_small_stack(void) { run_on_small_stack(idle); }
void overfills_small_stack(void) { run_on_small_stack(format); }

void asks_for_attributes(void) {
  pthread_attr_t attributes;
  pthread_getattr_np(pthread_self(), &attributes);
}

void mixes_futexes(void) {
  static int word = 1;
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
  syscall(SYS_futex, &word, FUTEX_WAKE, 1);
}

static void* check_privilege(void* unused) {
  assert(getauxval(AT_SECURE) == 0);
  return unused;
}

void asks_if_privileged(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, check_privilege, NULL);
  check_privilege(NULL);
  pthread_join(thread, NULL);
}

void asks_for_seed(void) { getauxval(AT_RANDOM); }

int main(void) { RUN(); }
