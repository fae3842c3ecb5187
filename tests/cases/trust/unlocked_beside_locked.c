// A call that does not lock its file races with one that does, unless its thread has locked the file.
// CASE: -DRUN=to_file => bug:data-race
// CASE: -DRUN=to_output => bug:data-race
// CASE: -DRUN=under_lock => verified
// CASE: -DRUN=to_output_under_lock => verified
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

static FILE* file;

static void* write_locked(void* unused) {
  fputs("a", file);
  return NULL;
}

static void beside_writer(int locks) {
  pthread_t writer;
  pthread_create(&writer, NULL, write_locked, NULL);
  if (locks) flockfile(file);
  fputs_unlocked("b", file);
  if (locks) funlockfile(file);
  pthread_join(writer, NULL);
}

void to_file(void) {
  file = tmpfile();
  beside_writer(0);
}

void to_output(void) {
  file = stdout;
  beside_writer(0);
}

void under_lock(void) {
  file = tmpfile();
  beside_writer(1);
}

void to_output_under_lock(void) {
  file = stdout;
  beside_writer(1);
}

int main(void) { RUN(); }
