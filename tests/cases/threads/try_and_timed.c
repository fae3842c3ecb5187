// Each try and timed operation can fail while another thread is in the way, and can succeed.
// CASE: -DATTEMPT=try_join -DEXPECT=1 => bug:assertion
// CASE: -DATTEMPT=try_join -DEXPECT=0 => bug:assertion
// CASE: -DATTEMPT=timed_mutex -DEXPECT=1 => bug:assertion
// CASE: -DATTEMPT=try_writer -DEXPECT=1 => bug:assertion
// CASE: -DATTEMPT=timed_reader -DEXPECT=1 => verified
// CASE: -DATTEMPT=try_spin -DEXPECT=1 => bug:assertion
// CASE: -DATTEMPT=timed_semaphore -DEXPECT=0 => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spin;
static sem_t semaphore;
static pthread_t thread;
static struct timespec soon;

static void *use_all(void *unused) {
  pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex);
  pthread_rwlock_rdlock(&rwlock), pthread_rwlock_unlock(&rwlock);
  pthread_spin_lock(&spin), pthread_spin_unlock(&spin);
  sem_post(&semaphore);
  return unused;
}

int try_join(void) { return pthread_tryjoin_np(thread, NULL); }
int timed_mutex(void) { return pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &soon); }
int try_writer(void) { return pthread_rwlock_trywrlock(&rwlock); }
int timed_reader(void) { return pthread_rwlock_clockrdlock(&rwlock, CLOCK_MONOTONIC, &soon); }
int try_spin(void) { return pthread_spin_trylock(&spin); }
int timed_semaphore(void) { return sem_clockwait(&semaphore, CLOCK_MONOTONIC, &soon); }

int main(void) {
  pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
  sem_init(&semaphore, 0, 0);
  clock_gettime(CLOCK_MONOTONIC, &soon);
  soon.tv_sec++;
  pthread_create(&thread, NULL, use_all, NULL);
  assert((ATTEMPT() == 0) == EXPECT);  // BUG
  return 0;
}
