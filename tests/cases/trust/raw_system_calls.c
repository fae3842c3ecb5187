// The buffers of `syscall()` are checked, inputs pass through files and pipes, and a pipe orders its two ends.
// CASE: -DACT=through_pipe => bug:assertion
// CASE: -DACT=through_file => bug:assertion
// CASE: -DACT=overwritten_in_file => verified executions=1
// CASE: -DACT=read_back_by_library => unproved
// CASE: -DACT=input_in_path => unproved
// CASE: -DACT=overflow => bug:out-of-bounds
// CASE: -DACT=racing_buffer => bug:data-race
// CASE: -DACT=handed_over => verified
// CASE: -DACT=both_create => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <heddle.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int ends[2];
char message;

int file_with_input(void) {
  char bytes[] = {'a', heddle_range(0, 9)};
  int file = open("bytes", O_RDWR | O_CREAT, 0600);
  syscall(SYS_write, file, bytes, sizeof bytes);
  return file;
}

void through_pipe(void) {
  char sent[] = {'a', heddle_range(0, 9)}, got;
  syscall(SYS_write, ends[1], sent, sizeof sent);
  syscall(SYS_read, ends[0], &got, 1);
  syscall(SYS_read, ends[0], &got, 1);
  assert(got != 7);
}

void through_file(void) {
  char got;
  syscall(SYS_pread64, file_with_input(), &got, 1, 1L);
  assert(got != 7);
}

void overwritten_in_file(void) {
  char got;
  int file = file_with_input();
  syscall(SYS_pwrite64, file, "", 1, 1L);
  syscall(SYS_pread64, file, &got, 1, 1L);
  assert(got == 0);
}

void read_back_by_library(void) {
  file_with_input();
  FILE *file = fopen("bytes", "r");
  fgetc(file);
  assert(fgetc(file) != 7);
}

void input_in_path(void) {
  char name[] = {heddle_range('a', 'c'), 0};
  close(creat("c", 0600));
  assert(syscall(SYS_access, name, F_OK) != 0);
}

void overflow(void) {
  char *block = malloc(4);
  syscall(SYS_write, ends[1], block, 5L);
}

void *send_message(void *unused) { return syscall(SYS_write, ends[1], &message, 1L), unused; }

void racing_buffer(void) {
  pthread_t other;
  pthread_create(&other, NULL, send_message, NULL);
  message = 1;
  pthread_join(other, NULL);
}

void *prepare_and_signal(void *unused) {
  message = 1;
  syscall(SYS_write, ends[1], "", 1L);
  return unused;
}

void handed_over(void) {
  pthread_t other;
  char got;
  pthread_create(&other, NULL, prepare_and_signal, NULL);
  if (syscall(SYS_read, ends[0], &got, 1L) == 1) assert(message == 1);
  pthread_join(other, NULL);
}

void *create(void *unused) { return (void *)syscall(SYS_mkdir, "lock", 0700); }

void both_create(void) {
  pthread_t other;
  pthread_create(&other, NULL, create, NULL);
  assert(create(NULL) == NULL);
  pthread_join(other, NULL);
}

int main(void) {
  pipe2(ends, O_NONBLOCK);
  ACT();
}
