// Assembly is as strong as x86 makes it, and no stronger: only a load may overtake its thread's stores.
// CASE: -DTEST=store_buffering -DBARRIER=nothing => bug:assertion
// CASE: -DTEST=store_buffering -DBARRIER=sfence => bug:assertion
// CASE: -DTEST=store_buffering -DBARRIER=nothing --memory-model sc => verified
// CASE: -DTEST=store_buffering -DBARRIER=mfence => verified
// CASE: -DTEST=store_buffering -DBARRIER=_mm_mfence => verified
// CASE: -DTEST=store_buffering -DBARRIER=locked_add => verified
// CASE: -DTEST=store_buffering -DBARRIER=failed_exchange => verified
// CASE: -DTEST=peterson -DBARRIER=nothing => bug:assertion
// CASE: -DTEST=peterson -DBARRIER=mfence => verified
// CASE: -DTEST=crossed_stores -DBARRIER=nothing => verified
// CASE: -DTEST=independent_readers -DTHREADS=4 -DBARRIER=nothing => verified
#include <assert.h>
#include <emmintrin.h>
#include <pthread.h>

#ifndef THREADS
#define THREADS 2
#endif

static int cell[2], turn, own[2], is_odd[2];

static int load(const int* place) {
  int value;
  __asm__ volatile("movl %1, %0" : "=r"(value) : "m"(*place) : "memory");
  return value;
}

static void store(int* place, int value) {
  __asm__ volatile("movl %1, %0" : "=m"(*place) : "r"(value) : "memory");
}

static _Thread_local long me;

void nothing(void) {}
void mfence(void) { __asm__ volatile("mfence" ::: "memory"); }
void sfence(void) { __asm__ volatile("sfence" ::: "memory"); }
void locked_add(void) { __asm__ volatile("lock; addl $1, %0" : "+m"(own[me]) : : "memory", "cc"); }

void failed_exchange(void) {
  int expected = 1;
  __asm__ volatile("lock; cmpxchgl %2, %0" : "+m"(own[me]), "+a"(expected) : "r"(2) : "memory", "cc");
}

void store_buffering(void) {
  store(&cell[me], 1);
  BARRIER();
  is_odd[me] = !load(&cell[1 - me]);
}

void peterson(void) {
  store(&cell[me], 1);
  store(&turn, 1 - me);
  BARRIER();
  is_odd[me] = !load(&cell[1 - me]) || load(&turn) == me;
}

void crossed_stores(void) {
  store(&cell[me], -1);
  store(&cell[1 - me], 1);
}

void independent_readers(void) {
  if (me >= 2)
    store(&cell[me - 2], 1);
  else
    is_odd[me] = load(&cell[me]) && !load(&cell[1 - me]);
}

static void* run(void* number) {
  me = (long)number;
  TEST();
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, run, (void*)i);
  for (long i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert(cell[0] == 1 || cell[1] == 1);
  assert(!(is_odd[0] && is_odd[1]));  // BUG
}
