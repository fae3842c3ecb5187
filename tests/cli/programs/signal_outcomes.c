// A signal meets a thread that makes one kind of wait. The exit status has a digit for the stage that the
// handler saw plus one, or 0 if it never ran, and one for what the thread saw.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { INTERRUPTED = 1, SAW_LAST_WRITE = 2 };

static atomic_int stage, seen, word, last_write;
static int result, ends[2], is_set;
static sem_t semaphore;
static pthread_barrier_t barrier;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void note_stage(int signal) { seen = stage + 1; }

// Each wait returns whether it was interrupted.

int semaphore_wait(void) { return sem_wait(&semaphore) != 0; }
void semaphore_release(void) { sem_post(&semaphore); }

int pipe_wait(void) { return read(ends[0], &(char){0}, 1) < 0; }
void pipe_release(void) { write(ends[1], "x", 1); }

int futex_wait(void) { return syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL) < 0 && errno == EINTR; }

void futex_release(void) {
  word = 1;
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
}

int barrier_wait(void) {
  pthread_barrier_wait(&barrier);
  return 0;
}

void barrier_release(void) { pthread_barrier_wait(&barrier); }

int condition_wait(void) {
  pthread_mutex_lock(&mutex);
  while (!is_set) pthread_cond_wait(&condition, &mutex);
  return pthread_mutex_unlock(&mutex);
}

void condition_release(void) {
  pthread_mutex_lock(&mutex);
  is_set = 1;
  pthread_cond_signal(&condition);
  pthread_mutex_unlock(&mutex);
}

static void* waiter(void* unused) {
  stage = 1;
  result = WAIT() ? INTERRUPTED : 0;
  stage = 2;
  if (last_write) result += SAW_LAST_WRITE;
  return unused;
}

static void* releaser(void* unused) {
  RELEASE();
  last_write = 1;
  return unused;
}

int main(void) {
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_stage}, NULL);
  sem_init(&semaphore, 0, 0);
  pthread_barrier_init(&barrier, NULL, 2);
  pipe(ends);
  pthread_t first, second;
  pthread_create(&first, NULL, waiter, NULL);
  pthread_create(&second, NULL, releaser, NULL);
  pthread_kill(first, SIGUSR1);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 100 + 10 * seen + result;
}
