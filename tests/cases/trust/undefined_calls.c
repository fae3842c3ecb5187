// A call that C or POSIX leaves undefined is a finding or a gap, even if glibc gets away with it.
// CASE: -DRUN=prints_null => inconclusive reason:format
// CASE: -DRUN=lacks_argument => inconclusive reason:format
// CASE: -DRUN=jumps_to_returned => inconclusive reason:longjmp
// CASE: -DRUN=jumps_to_restored => verified
// CASE: -DRUN=uses_deleted_key => inconclusive reason:key
// CASE: -DRUN=unlocks_free_file => bug:sync-misuse
// CASE: -DRUN=compares_past_end => bug:out-of-bounds
// CASE: -DRUN=classifies_wide_character => bug:out-of-bounds
// CASE: -DRUN=copies_held_rwlock => inconclusive reason:copy
// CASE: -DRUN=copies_held_spin_lock => inconclusive reason:copy
// CASE: -DRUN=copies_posted_semaphore => inconclusive reason:copy
// CASE: -DRUN=copies_idle_objects => verified
#define _GNU_SOURCE
#include <ctype.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* volatile format = "%d of %d\n";
static const char* volatile name;
static volatile int answer;
static jmp_buf on_error;

void prints_null(void) { printf("[%s]\n", name); }
void lacks_argument(void) { printf(format, 1); }

static void guard(void) {
  if (setjmp(on_error)) exit(0);
}

void jumps_to_returned(void) {
  guard();
  longjmp(on_error, 1);
}

void jumps_to_restored(void) {
  jmp_buf outer;
  if (setjmp(on_error)) return;
  memcpy(outer, on_error, sizeof outer);
  guard();
  memcpy(on_error, outer, sizeof outer);
  longjmp(on_error, 1);
}

void uses_deleted_key(void) {
  pthread_key_t key;
  pthread_key_create(&key, NULL);
  pthread_key_delete(key);
  answer = pthread_getspecific(key) != NULL;
}

void unlocks_free_file(void) { funlockfile(stdout); }

void compares_past_end(void) {
  static char wanted[64] = "secret";
  char* key = calloc(40, 1);
  answer = memcmp(key, wanted, sizeof wanted);
  free(key);
}

void classifies_wide_character(void) {
  answer = 256;
  answer = (isalpha)(answer);
}

static struct {
  pthread_rwlock_t rwlock;
  pthread_spinlock_t spin_lock;
  sem_t semaphore;
} original, copy;

static void use_copy(void) {
  memcpy(&copy, &original, sizeof copy);
  pthread_rwlock_wrlock(&copy.rwlock);
  pthread_spin_lock(&copy.spin_lock);
  sem_trywait(&copy.semaphore);
}

void copies_held_rwlock(void) {
  pthread_rwlock_rdlock(&original.rwlock);
  use_copy();
}

void copies_held_spin_lock(void) {
  pthread_spin_lock(&original.spin_lock);
  use_copy();
}

void copies_posted_semaphore(void) {
  sem_post(&original.semaphore);
  use_copy();
}

void copies_idle_objects(void) {
  pthread_rwlock_rdlock(&original.rwlock);
  pthread_rwlock_unlock(&original.rwlock);
  pthread_spin_lock(&original.spin_lock);
  pthread_spin_unlock(&original.spin_lock);
  sem_post(&original.semaphore);
  sem_wait(&original.semaphore);
  use_copy();
}

int main(void) {
  pthread_rwlock_init(&original.rwlock, NULL);
  pthread_spin_init(&original.spin_lock, PTHREAD_PROCESS_PRIVATE);
  sem_init(&original.semaphore, 0, 0);
  RUN();
}
