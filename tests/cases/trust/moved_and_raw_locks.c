// The state of a lock does not follow its bytes, and new memory is no lock.
// CASE: -DRUN=held_mutex_moves => inconclusive reason:realloc
// CASE: -DRUN=free_mutex_moves => verified
// CASE: -DRUN=posted_semaphore_moves => inconclusive reason:realloc
// CASE: -DRUN=held_mutex_is_copied => inconclusive reason:copy
// CASE: -DRUN=held_rwlock_is_copied => inconclusive reason:copy
// CASE: -DRUN=held_spin_lock_is_copied => inconclusive reason:copy
// CASE: -DRUN=raw_rwlock => inconclusive reason:initialised
// CASE: -DRUN=raw_condition => inconclusive reason:initialised
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void held_mutex_moves(void) {
  pthread_mutex_t* locks = calloc(1, sizeof *locks);
  pthread_mutex_lock(locks);
  locks = realloc(locks, 100 * sizeof *locks);
  pthread_mutex_lock(locks);
  free(locks);
}

void free_mutex_moves(void) {
  pthread_mutex_t* locks = calloc(1, sizeof *locks);
  pthread_mutex_lock(locks);
  pthread_mutex_unlock(locks);
  locks = realloc(locks, 100 * sizeof *locks);
  pthread_mutex_lock(locks);
  pthread_mutex_unlock(locks);
  free(locks);
}

void posted_semaphore_moves(void) {
  sem_t* slots = malloc(sizeof *slots);
  sem_init(slots, 0, 0);
  sem_post(slots);
  slots = realloc(slots, 100 * sizeof *slots);
  sem_wait(slots);
  free(slots);
}

void held_mutex_is_copied(void) {
  static pthread_mutex_t original, copy;
  pthread_mutex_lock(&original);
  copy = original;
  pthread_mutex_lock(&copy);
}

void held_rwlock_is_copied(void) {
  static pthread_rwlock_t original, copy;
  pthread_rwlock_rdlock(&original);
  copy = original;
  pthread_rwlock_wrlock(&copy);
}

void held_spin_lock_is_copied(void) {
  static pthread_spinlock_t original, copy;
  pthread_spin_init(&original, PTHREAD_PROCESS_PRIVATE);
  pthread_spin_lock(&original);
  copy = original;
  pthread_spin_lock(&copy);
}

void raw_rwlock(void) {
  pthread_rwlock_t* lock = malloc(sizeof *lock);
  pthread_rwlock_wrlock(lock);
  pthread_rwlock_unlock(lock);
  free(lock);
}

void raw_condition(void) {
  pthread_cond_t* condition = malloc(sizeof *condition);
  pthread_cond_signal(condition);
  free(condition);
}

int main(void) { RUN(); }
