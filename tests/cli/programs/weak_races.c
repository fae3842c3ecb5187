// Races on `data`. Stronger orders would end those of the parts `flag` and `count`.
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#define RELAXED memory_order_relaxed

static atomic_int ready, users = 2;
int data, copy[2];

void *flag(void *is_first) {
  if (is_first) {
    data = 1;
    // The reader learns of the write only through this.
    atomic_store_explicit(&ready, 1, RELAXED);
  } else if (atomic_load_explicit(&ready, RELAXED)) {
    copy[0] = data;
  }
  return NULL;
}

void *count(void *is_first) {
  copy[is_first != NULL] = data;
  if (atomic_fetch_sub_explicit(&users, 1, RELAXED) == 1) data = 2;
  return NULL;
}

void *unrelated(void *is_first) {
  atomic_fetch_add_explicit(&ready, 1, RELAXED);
  data = is_first != NULL;
  return NULL;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, PART, &first);
  pthread_create(&second, NULL, PART, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
}
