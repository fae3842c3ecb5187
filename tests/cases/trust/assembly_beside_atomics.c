// Beside assembly, atomics and locks order what their instructions do on x86: only a barrier keeps a load
// behind a `mov` to memory.
// CASE: -DENTER=seq_cst_load => bug:assertion
// CASE: -DENTER=seq_cst_store => verified
// CASE: -DENTER=relaxed_update => verified
// CASE: -DENTER=own_mutex => verified
// CASE: -DENTER=cpuid => verified
#include <assert.h>
#include <pthread.h>

static int wants[2], own[2], saw[2];
static pthread_mutex_t mutexes[2];

static int load(const int* place) {
  int value;
  __asm__ volatile("movl %1, %0" : "=r"(value) : "m"(*place) : "memory");
  return value;
}

static void store(int* place) { __asm__ volatile("movl $1, %0" : "=m"(*place) : : "memory"); }

int seq_cst_load(long me) {
  store(&wants[me]);
  return __atomic_load_n(&wants[1 - me], __ATOMIC_SEQ_CST);
}

int seq_cst_store(long me) {
  __atomic_store_n(&wants[me], 1, __ATOMIC_SEQ_CST);
  store(&own[me]);
  return load(&wants[1 - me]);
}

int relaxed_update(long me) {
  store(&wants[me]);
  __atomic_fetch_add(&own[me], 1, __ATOMIC_RELAXED);
  return load(&wants[1 - me]);
}

int own_mutex(long me) {
  store(&wants[me]);
  pthread_mutex_lock(&mutexes[me]);
  store(&own[me]);
  const int other = load(&wants[1 - me]);
  pthread_mutex_unlock(&mutexes[me]);
  return other;
}

int cpuid(long me) {
  store(&wants[me]);
  __asm__ volatile("xorl %%eax, %%eax; cpuid" ::: "eax", "ebx", "ecx", "edx", "memory");
  return load(&wants[1 - me]);
}

static void* run(void* number) {
  saw[(long)number] = ENTER((long)number);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  for (long i = 0; i < 2; i++) pthread_create(&threads[i], NULL, run, (void*)i);
  for (long i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(saw[0] || saw[1]);  // BUG
}
