// A writer that waits keeps new readers out, if the lock is of the one kind for which glibc promises that.
// CASE: --strategy dpor -DKIND=PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP -DREENTER => bug:deadlock
// CASE: --strategy dpor -DKIND=PTHREAD_RWLOCK_PREFER_WRITER_NP -DREENTER => verified
// CASE: --strategy dpor -DKIND=PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP -DTRY => bug:assertion
// CASE: -DKIND=PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP -DTRY -DWRITER_TRIES => verified
// CASE: -DKIND=PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>

static pthread_rwlock_t lock;
static int low, high;

static void *write_both(void *unused) {
#ifdef WRITER_TRIES
  if (pthread_rwlock_trywrlock(&lock) != 0) return unused;
#else
  pthread_rwlock_wrlock(&lock);
#endif
  low++;
  high++;
  pthread_rwlock_unlock(&lock);
  return unused;
}

static void *read_both(void *unused) {
  pthread_rwlock_rdlock(&lock);
#if defined REENTER
  pthread_rwlock_rdlock(&lock);
  pthread_rwlock_unlock(&lock);
#elif defined TRY
  const int error = pthread_rwlock_tryrdlock(&lock);
  assert(error == 0);
  pthread_rwlock_unlock(&lock);
#endif
  assert(low == high);
  pthread_rwlock_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_rwlockattr_t attributes;
  pthread_rwlockattr_init(&attributes);
  pthread_rwlockattr_setkind_np(&attributes, KIND);
  pthread_rwlock_init(&lock, &attributes);
  pthread_t reader, writer;
  pthread_create(&reader, NULL, read_both, NULL);
  pthread_create(&writer, NULL, write_both, NULL);
  pthread_join(reader, NULL);
  pthread_join(writer, NULL);
  return pthread_rwlock_destroy(&lock);
}
