// Bug: the first worker to finish waits for the leader, unless it is the leader. Then main joins the leader too.
// CASE: => bug:sync-misuse
#include <pthread.h>
#include <stdatomic.h>

static pthread_t leader, helper;
static atomic_int finished;

static void* work(void* unused) {
  if (atomic_fetch_add(&finished, 1) == 0) pthread_join(leader, NULL);
  return NULL;
}

int main(void) {
  pthread_create(&leader, NULL, work, NULL);
  pthread_create(&helper, NULL, work, NULL);
  pthread_join(leader, NULL);
  pthread_join(helper, NULL);
}
