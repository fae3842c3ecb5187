// `critical`, `flush` and OpenMP's locks. A lock has room for a spin lock, which heddle treats as any other.
#include "openmp.hpp"

namespace heddle::openmp {

/// A nestable lock has no room for its holder and count, so the holder keeps them.
struct HeldLock {
  HeldLock* next;
  pthread_spinlock_t* lock;
  int count;
};

namespace {

/// The thread's record of the lock, or else one that is not in use. A record is used again, so that a loop
/// that polls under a lock leaves memory as it was.
HeldLock& record_of(pthread_spinlock_t* lock) {
  HeldLock* unused = nullptr;
  for (HeldLock* record = this_thread.held_locks; record != nullptr; record = record->next) {
    if (record->count == 0)
      unused = record;
    else if (record->lock == lock)
      return *record;
  }
  if (unused == nullptr) {
    clean_up_at_thread_exit();
    unused = allocate<HeldLock>();
    unused->next = this_thread.held_locks;
    this_thread.held_locks = unused;
  }
  unused->lock = lock;
  return *unused;
}

}  // namespace

void free_held_locks() {
  while (HeldLock* record = this_thread.held_locks) {
    this_thread.held_locks = record->next;
    std::free(record);
  }
}

HEDDLE_ENTRY void __kmpc_critical(const Construct* /*construct*/, GlobalId /*id*/, int* name) {
  __heddle_openmp_lock(name);
}

HEDDLE_ENTRY void __kmpc_critical_with_hint(const Construct* /*construct*/, GlobalId /*id*/, int* name) {
  __heddle_openmp_lock(name);
}

HEDDLE_ENTRY void __kmpc_end_critical(const Construct* /*construct*/, GlobalId /*id*/, int* name) {
  __heddle_openmp_unlock(name);
}

HEDDLE_ENTRY void __kmpc_flush() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

HEDDLE_ENTRY void omp_init_lock(pthread_spinlock_t* lock) {
  pthread_spin_init(lock, PTHREAD_PROCESS_PRIVATE);
}
HEDDLE_ENTRY void omp_init_lock_with_hint(pthread_spinlock_t* lock) { omp_init_lock(lock); }
HEDDLE_ENTRY void omp_destroy_lock(pthread_spinlock_t* lock) { pthread_spin_destroy(lock); }
HEDDLE_ENTRY void omp_set_lock(pthread_spinlock_t* lock) { pthread_spin_lock(lock); }
HEDDLE_ENTRY void omp_unset_lock(pthread_spinlock_t* lock) { pthread_spin_unlock(lock); }
HEDDLE_ENTRY int omp_test_lock(pthread_spinlock_t* lock) { return pthread_spin_trylock(lock) == 0 ? 1 : 0; }

HEDDLE_ENTRY void omp_init_nest_lock(pthread_spinlock_t* lock) { omp_init_lock(lock); }
HEDDLE_ENTRY void omp_init_nest_lock_with_hint(pthread_spinlock_t* lock) { omp_init_lock(lock); }
HEDDLE_ENTRY void omp_destroy_nest_lock(pthread_spinlock_t* lock) { omp_destroy_lock(lock); }

HEDDLE_ENTRY void omp_set_nest_lock(pthread_spinlock_t* lock) {
  HeldLock& record = record_of(lock);
  if (record.count == 0) omp_set_lock(lock);
  record.count++;
}

HEDDLE_ENTRY int omp_test_nest_lock(pthread_spinlock_t* lock) {
  HeldLock& record = record_of(lock);
  if (record.count > 0 || omp_test_lock(lock) != 0) record.count++;
  return record.count;
}

HEDDLE_ENTRY void omp_unset_nest_lock(pthread_spinlock_t* lock) {
  HeldLock& record = record_of(lock);
  if (record.count > 0) record.count--;
  if (record.count == 0) omp_unset_lock(lock);
}

}  // namespace heddle::openmp
