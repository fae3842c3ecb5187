// An access to a heap block must happen after its allocation, even if the allocating thread never touches it.
// CASE: -DALLOCATE=calloc(1,4) -DORDER=memory_order_relaxed => bug:data-race
// CASE: -DALLOCATE=malloc(4) -DORDER=memory_order_relaxed => bug:data-race
// CASE: -DALLOCATE=calloc(1,4) -DORDER=memory_order_release => verified
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(int*) shared;

static void* publish(void* unused) {
  atomic_store_explicit(&shared, ALLOCATE, ORDER);
  return unused;
}

int main(void) {
  pthread_t publisher;
  pthread_create(&publisher, NULL, publish, NULL);
  int* block = atomic_load_explicit(&shared, memory_order_acquire);
  if (block != NULL) *block = 1;  // BUG
  pthread_join(publisher, NULL);
  free(shared);
}
