// libc goes on using the buffer of a file and a string in the environment.
// CASE: -DRUN=flushed_at_exit => bug:use-after-free
// CASE: -DRUN=file_flushed_at_exit => bug:use-after-free
// CASE: -DRUN=flushed_in_time => verified
// CASE: -DRUN=closed_too_late => bug:use-after-free
// CASE: -DRUN=reader_closed_late => verified
// CASE: -DRUN=read_too_late => inconclusive
// CASE: -DRUN=result_has_gone => bug:use-after-free
// CASE: -DRUN=entry_freed => bug:use-after-free
// CASE: -DRUN=entry_freed_during_look_up => unproved
// CASE: -DRUN=entry_removed_first => verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void* look_up(void* unused) { return getenv("LENT_MODE"); }

void flushed_at_exit(void) {
  char* buffer = malloc(BUFSIZ);
  setvbuf(stdout, buffer, _IOFBF, BUFSIZ);
  printf("total");
  fputs("done", stderr);
  free(buffer);
}

void file_flushed_at_exit(void) {
  char buffer[BUFSIZ];
  FILE* log = fopen("log", "w");
  setbuf(log, buffer);
  fputs("total", log);
}

void flushed_in_time(void) {
  char* buffer = malloc(BUFSIZ);
  setvbuf(stdout, buffer, _IOFBF, BUFSIZ);
  printf("total");
  fflush(stdout);
  free(buffer);
}

void closed_too_late(void) {
  char* text = malloc(64);
  FILE* stream = fmemopen(text, 64, "w");
  fputs("total", stream);
  free(text);
  fclose(stream);
}

void reader_closed_late(void) {
  char* text = strdup("ab");
  FILE* stream = fmemopen(text, 2, "r");
  fgetc(stream);
  free(text);
  fclose(stream);
}

void read_too_late(void) {
  char* text = strdup("ab");
  FILE* stream = fmemopen(text, 2, "r");
  free(text);
  fgetc(stream);
  fclose(stream);
}

void result_has_gone(void) {
  static size_t size;
  char** text = malloc(sizeof *text);
  FILE* stream = open_memstream(text, &size);
  free(text);
  fclose(stream);
}

void entry_freed(void) {
  char* entry = strdup("LENT_MODE=1");
  putenv(entry);
  free(entry);
  look_up(NULL);
}

void entry_freed_during_look_up(void) {
  char* entry = strdup("LENT_MODE=1");
  putenv(entry);
  pthread_t reader;
  pthread_create(&reader, NULL, look_up, NULL);
  free(entry);
  pthread_join(reader, NULL);
}

void entry_removed_first(void) {
  char* entry = strdup("LENT_MODE=1");
  putenv(entry);
  assert(look_up(NULL));
  unsetenv("LENT_MODE");
  free(entry);
  assert(!look_up(NULL));
}

int main(void) { RUN(); }
