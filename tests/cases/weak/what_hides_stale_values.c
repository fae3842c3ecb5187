// Where heddle tries fewer stale reads than RC11 allows, the verdict says so.
// CASE: --sleeps order --ignore data-race => verified assuming:misses assuming:release
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int flag;

static void* set_flag(void* unused) {
  atomic_store_explicit(&flag, 1, memory_order_relaxed);
  return unused;
}

int main(void) {
  pthread_t setter;
  pthread_create(&setter, NULL, set_flag, NULL);
  usleep(5);
  pthread_join(setter, NULL);
}
