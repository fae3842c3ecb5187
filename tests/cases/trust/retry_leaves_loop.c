// The loop ends on what a failed compare-exchange saw, with no order to the write that it saw.
// CASE: -DON_FAILURE=memory_order_relaxed => bug:data-race
// CASE: -DON_FAILURE=memory_order_acquire => verified
#include <pthread.h>
#include <stdatomic.h>

enum { closed = 9 };

static atomic_int users;
static int reason;

static void* shut(void* unused) {
  reason = 1;
  atomic_store(&users, closed);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, shut, NULL);
  int seen = atomic_load(&users);
  while (seen != closed) {
    if (atomic_compare_exchange_strong_explicit(&users, &seen, seen + 1, memory_order_seq_cst, ON_FAILURE)) break;
  }
  const int why = seen == closed ? reason : 1;
  pthread_join(thread, NULL);
  return why - 1;
}
