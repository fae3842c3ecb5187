// Each kind of object may be destroyed and made anew. To use it in between is a misuse, and to initialise it
// while another thread uses it is a race.
// CASE: => verified
// CASE: -DUSED_LATE=MUTEX => bug:sync-misuse
// CASE: -DUSED_LATE=CONDITION => bug:sync-misuse
// CASE: -DUSED_LATE=RWLOCK => bug:sync-misuse
// CASE: -DUSED_LATE=SPIN => bug:sync-misuse
// CASE: -DUSED_LATE=SEMAPHORE => bug:sync-misuse
// CASE: -DUSED_LATE=BARRIER => bug:sync-misuse
// CASE: -DDESTROYED_TWICE=MUTEX => bug:sync-misuse
// CASE: -DMADE_LATE=MUTEX => bug:data-race
// CASE: -DMADE_LATE=CONDITION => bug:data-race
// CASE: -DMADE_LATE=RWLOCK => bug:data-race
// CASE: -DMADE_LATE=SPIN => bug:data-race
// CASE: -DMADE_LATE=SEMAPHORE => bug:data-race
// CASE: -DMADE_LATE=BARRIER => bug:data-race
// CASE: -DASSIGNED_LATE => bug:data-race
#include <pthread.h>
#include <semaphore.h>

enum kind { MUTEX, CONDITION, RWLOCK, SPIN, SEMAPHORE, BARRIER, KINDS };

static pthread_mutex_t mutex;
static pthread_cond_t condition;
static pthread_rwlock_t rwlock;
static pthread_spinlock_t spin;
static sem_t semaphore;
static pthread_barrier_t barrier;

static void make(enum kind kind) {
  if (kind == MUTEX) pthread_mutex_init(&mutex, NULL);
  if (kind == CONDITION) pthread_cond_init(&condition, NULL);
  if (kind == RWLOCK) pthread_rwlock_init(&rwlock, NULL);
  if (kind == SPIN) pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
  if (kind == SEMAPHORE) sem_init(&semaphore, 0, 0);
  if (kind == BARRIER) pthread_barrier_init(&barrier, NULL, 1);
}

static void destroy(enum kind kind) {
  if (kind == MUTEX) pthread_mutex_destroy(&mutex);
  if (kind == CONDITION) pthread_cond_destroy(&condition);
  if (kind == RWLOCK) pthread_rwlock_destroy(&rwlock);
  if (kind == SPIN) pthread_spin_destroy(&spin);
  if (kind == SEMAPHORE) sem_destroy(&semaphore);
  if (kind == BARRIER) pthread_barrier_destroy(&barrier);
}

static void *use_all(void *unused) {
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
  pthread_cond_signal(&condition);
  pthread_rwlock_rdlock(&rwlock);
  pthread_rwlock_unlock(&rwlock);
  pthread_spin_lock(&spin);
  pthread_spin_unlock(&spin);
  pthread_barrier_wait(&barrier);
  sem_post(&semaphore);
  return unused;
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    for (enum kind kind = 0; kind < KINDS; kind++) make(kind);
    pthread_t thread;
    pthread_create(&thread, NULL, use_all, NULL);
#if defined USED_LATE
    destroy(USED_LATE);
#elif defined MADE_LATE
    make(MADE_LATE);
#elif defined ASSIGNED_LATE
    rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
#endif
    // The post orders all uses before the destruction, though the thread has not been joined.
    sem_wait(&semaphore);
    for (enum kind kind = 0; kind < KINDS; kind++) destroy(kind);
    pthread_join(thread, NULL);
  }
#ifdef DESTROYED_TWICE
  destroy(DESTROYED_TWICE);
#endif

  // A static initialiser makes a new object too, even of one that was left locked.
  for (int round = 0; round < 2; round++) {
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
  }
  return 0;
}
