/* libatomic's functions, which clang calls for an atomic object that no instruction can move at once. */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "model.h"

/* The functions are declared under other names, since their own belong to clang's built-ins. */
void load(size_t size, void* object, void* result, int order) __asm__("__atomic_load");
void store(size_t size, void* object, void* value, int order) __asm__("__atomic_store");
void exchange(size_t size, void* object, void* value, void* result, int order) __asm__("__atomic_exchange");
bool compare_exchange(size_t size, void* object, void* expected, void* value, int order,
                      int failure_order) __asm__("__atomic_compare_exchange");
bool is_lock_free(size_t size, void* object) __asm__("__atomic_is_lock_free");

/* A prime, so that aligned objects spread over all the locks. */
enum { lock_count = 61 };

/* The lock makes every operation as strong as seq_cst, as that of libatomic does. */
static pthread_mutex_t* lock(const void* object, int order) {
  if (order != __ATOMIC_SEQ_CST)
    heddle_assume_fence("an operation on an atomic object that is not lock-free");
  static pthread_mutex_t locks[lock_count];
  pthread_mutex_t* chosen = &locks[(uintptr_t)object % lock_count];
  pthread_mutex_lock(chosen);
  return chosen;
}

void load(size_t size, void* object, void* result, int order) {
  pthread_mutex_t* held = lock(object, order);
  __builtin_memcpy(result, object, size);
  pthread_mutex_unlock(held);
}

void store(size_t size, void* object, void* value, int order) {
  pthread_mutex_t* held = lock(object, order);
  __builtin_memcpy(object, value, size);
  pthread_mutex_unlock(held);
}

void exchange(size_t size, void* object, void* value, void* result, int order) {
  char old[size];
  pthread_mutex_t* held = lock(object, order);
  __builtin_memcpy(old, object, size);
  __builtin_memcpy(object, value, size);
  pthread_mutex_unlock(held);
  __builtin_memcpy(result, old, size);
}

bool compare_exchange(size_t size, void* object, void* expected, void* value, int order, int failure_order) {
  pthread_mutex_t* held = lock(object, order == __ATOMIC_SEQ_CST ? failure_order : order);
  bool stored = false;
  if (memcmp(object, expected, size) == 0) {
    __builtin_memcpy(object, value, size);
    stored = true;
  } else {
    __builtin_memcpy(expected, object, size);
  }
  pthread_mutex_unlock(held);
  return stored;
}

bool is_lock_free(size_t size, void* object) {
  return size <= sizeof(uint64_t) && (size & (size - 1)) == 0 && ((uintptr_t)object & (size - 1)) == 0;
}
