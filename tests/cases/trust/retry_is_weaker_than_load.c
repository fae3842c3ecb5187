// A failed compare-exchange only acquires, so what it reads is not in the order of the seq_cst operations.
// The claimer can learn of the owner that way, and still miss a request that was made before there was one.
// CASE: -DFAILURE=memory_order_acquire => bug:assertion
// CASE: -DFAILURE=memory_order_seq_cst => verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int owner, request;
static int requester_saw_owner;

static void* take_over(void* unused) {
  atomic_store(&owner, 2);
  return NULL;
}

static void* ask(void* unused) {
  atomic_store(&request, 1);
  requester_saw_owner = atomic_load(&owner);
  return NULL;
}

int main(void) {
  pthread_t taker, requester;
  pthread_create(&taker, NULL, take_over, NULL);
  pthread_create(&requester, NULL, ask, NULL);
  int seen = atomic_load(&owner);
  do {
    if (seen != 0) break;
  } while (!atomic_compare_exchange_strong_explicit(&owner, &seen, 1, memory_order_seq_cst, FAILURE));
  const int has_request = atomic_load(&request);
  pthread_join(taker, NULL);
  pthread_join(requester, NULL);
  assert(seen == 0 || has_request || requester_saw_owner);  // BUG
}
