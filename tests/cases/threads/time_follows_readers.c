// Virtual time travels with the vector clocks, so a writer's clock is never behind that of a reader before it.
// CASE: --strategy dpor => verified executions=2
#include <assert.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static time_t read_at;

static void *reader(void *unused) {
  sleep(5);
  pthread_rwlock_rdlock(&lock);
  read_at = time(NULL);
  pthread_rwlock_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, reader, NULL);
  pthread_rwlock_wrlock(&lock);
  assert(time(NULL) >= read_at);
  pthread_rwlock_unlock(&lock);
  pthread_join(thread, NULL);
}
