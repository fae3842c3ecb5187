// CASE: -DRUN=lists_socket => verified assuming:lists
// CASE: -DRUN=appends_long_records => bug:assertion
// CASE: -DRUN=opens_status_from_folder => inconclusive reason:proc
// CASE: -DRUN=opens_status_by_detour => inconclusive reason:proc
// CASE: -DRUN=asks_for_io_uring => verified assuming:io_uring
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

void lists_socket(void) {
  mkdir("run", 0700);
  close(creat("run/lock", 0600));
  struct sockaddr_un address = {AF_UNIX, "run/socket"};
  bind(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr*)&address, sizeof address);
  DIR* folder = opendir("run");
  for (const struct dirent* entry; (entry = readdir(folder)) != NULL;)
    assert((entry->d_type == DT_SOCK) == (strcmp(entry->d_name, "socket") == 0));
  closedir(folder);
}

// libc writes a record that is longer than its buffer in several system calls.
enum { record_size = 10000 };

static void* append(void* letter) {
  FILE* log = fopen("log", "a");
  setvbuf(log, NULL, _IONBF, 0);
  fprintf(log, "%*s", record_size, (const char*)letter);
  fclose(log);
  return NULL;
}

void appends_long_records(void) {
  pthread_t other;
  pthread_create(&other, NULL, append, "a");
  append("b");
  pthread_join(other, NULL);
  char last = 0;
  pread(open("log", O_RDONLY), &last, 1, record_size - 1);
  assert(last != ' ');  // BUG
}

void opens_status_from_folder(void) { openat(open("/proc", O_RDONLY), "thread-self/status", O_RDONLY); }
void opens_status_by_detour(void) { open("/proc/self/fd/../status", O_RDONLY); }
void asks_for_io_uring(void) { assert(syscall(SYS_io_uring_setup, 1, NULL) < 0 && errno == ENOSYS); }

int main(void) { RUN(); }
