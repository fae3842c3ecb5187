// A signal to the process goes to exactly one of the threads that do not block it, or that wait for it.
// CASE: -DRUN=any_thread_handles -DNEVER=3 => verified
// CASE: -DRUN=any_thread_handles -DNEVER=3 --strategy flip => verified
// CASE: -DRUN=any_thread_handles -DNEVER=1 => bug:assertion
// CASE: -DRUN=any_thread_handles -DNEVER=2 => bug:assertion
// CASE: -DRUN=one_thread_waits => verified
// CASE: -DRUN=one_thread_waits -DBLOCKS_LATE => bug:crash
// CASE: -DRUN=standard_signals_merge => bug:deadlock
// CASE: -DRUN=real_time_signals_queue => verified
// CASE: -DRUN=real_time_signals_queue -DSECRET=4711 => bug:assertion
// CASE: -DRUN=descriptor_receives => verified
// CASE: -DRUN=waiter_is_cancelled => verified
#define _GNU_SOURCE
#include <assert.h>
#include <heddle.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/signalfd.h>
#include <unistd.h>

#ifndef NEVER
#define NEVER 0
#endif

static _Thread_local long own_number;
static atomic_long handlers;
static sem_t started, finished;
static sigset_t set;
static int message;

static void block(int signal) {
  sigaddset(&set, signal);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void note_thread(int signal) { handlers += own_number; }

static void* stand_by(void* number) {
  own_number = (long)number;
  sem_post(&started);
  while (sem_wait(&finished) != 0) continue;
  return NULL;
}

void any_thread_handles(void) {
  signal(SIGUSR1, note_thread);
  sem_init(&started, 0, 0);
  sem_init(&finished, 0, 0);
  pthread_t threads[2];
  for (long i = 0; i < 2; i++) {
    pthread_create(&threads[i], NULL, stand_by, (void*)(i + 1));
    sem_wait(&started);
  }
  block(SIGUSR1);
  kill(getpid(), SIGUSR1);
  for (int i = 0; i < 2; i++) sem_post(&finished);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(handlers != 0);
  assert(handlers != NEVER);  // BUG
}

static void* await_end(void* unused) {
  sigset_t end;
  sigemptyset(&end);
  sigaddset(&end, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &end, NULL);
  int number;
  assert(sigwait(&end, &number) == 0 && number == SIGTERM && message == 1);
  return unused;
}

void one_thread_waits(void) {
#ifndef BLOCKS_LATE
  block(SIGTERM);
#endif
  pthread_t waiter;
  pthread_create(&waiter, NULL, await_end, NULL);
  block(SIGTERM);
  message = 1;
  kill(getpid(), SIGTERM);  // BUG
  pthread_join(waiter, NULL);
}

static void* receive_two(void* unused) {
  siginfo_t first, second;
  sigwaitinfo(&set, &first);
  sigwaitinfo(&set, &second);  // BUG
  assert(first.si_code == SI_QUEUE && first.si_pid == getpid() && first.si_value.sival_int == 1);
#ifdef SECRET
  assert(second.si_value.sival_int != SECRET);  // BUG
#endif
  return unused;
}

static void send_two(int signal) {
  int input;
  heddle_input(input);
  block(signal);
  pthread_t receiver;
  pthread_create(&receiver, NULL, receive_two, NULL);
  sigqueue(getpid(), signal, (union sigval){.sival_ptr = (void*)1});
  sigqueue(getpid(), signal, (union sigval){.sival_ptr = (void*)(long)input});
  pthread_join(receiver, NULL);
}

void standard_signals_merge(void) { send_two(SIGUSR1); }
void real_time_signals_queue(void) { send_two(SIGRTMIN); }

static void* send_hang_up(void* unused) {
  message = 1;
  kill(getpid(), SIGHUP);
  return unused;
}

void descriptor_receives(void) {
  block(SIGHUP);
  struct pollfd signals = {signalfd(-1, &set, SFD_NONBLOCK), POLLIN};
  pthread_t sender;
  pthread_create(&sender, NULL, send_hang_up, NULL);
  struct signalfd_siginfo details;
  assert(poll(&signals, 1, -1) == 1 && read(signals.fd, &details, sizeof details) == sizeof details);
  assert(details.ssi_signo == SIGHUP && details.ssi_pid == getpid() && message == 1);
  assert(poll(&signals, 1, 0) == 0);
  pthread_join(sender, NULL);
}

void waiter_is_cancelled(void) {
  pthread_t waiter;
  pthread_create(&waiter, NULL, await_end, NULL);
  pthread_cancel(waiter);
  void* result;
  pthread_join(waiter, &result);
  assert(result == PTHREAD_CANCELED);
}

int main(void) { RUN(); }
