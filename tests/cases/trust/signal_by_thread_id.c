// A signal that is sent to a worker by its id does not run in the sender.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static _Thread_local volatile sig_atomic_t was_signalled;
static pid_t worker_id;
static sem_t started, done;
static void on_signal(int signal) { was_signalled = 1; }
static void* work(void* unused) {
  worker_id = gettid();
  sem_post(&started);
  while (sem_wait(&done) != 0) {
  }
  return NULL;
}
int main(void) {
  signal(SIGUSR1, on_signal);
  sem_init(&started, 0, 0);
  sem_init(&done, 0, 0);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  sem_wait(&started);
  tgkill(getpid(), worker_id, SIGUSR1);
  assert(!was_signalled);
  sem_post(&done);
  pthread_join(worker, NULL);
}
