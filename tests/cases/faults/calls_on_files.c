// Each function is right unless one kind of fault happens.
// CASE: -DRUN=reads_whole_header => verified assuming:faults
// CASE: -DRUN=reads_whole_header --faults 1 --fault short => bug:assertion
// CASE: -DRUN=reads_whole_header --faults 1 --fault interrupt => bug:assertion
// CASE: -DRUN=reads_whole_header --faults 2 --fault io => verified
// CASE: -DRUN=ignores_fclose --faults 1 --fault io => bug:assertion
// CASE: -DRUN=checks_everything --faults 2 => verified
// CASE: -DRUN=trusts_open --faults 1 => bug:null-dereference
// CASE: -DRUN=trusts_mmap --faults 1 --fault allocation => bug:assertion
// CASE: -DRUN=small_writes_stay_whole --faults 1 --fault short => verified
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int ends[2];

static void* send_header(void* unused) {
  write(ends[1], "head", 4);
  return NULL;
}

void reads_whole_header(void) {
  pthread_t sender;
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return;
  if (pthread_create(&sender, NULL, send_header, NULL) != 0) return;
  char header[4];
  assert(read(ends[0], header, sizeof header) == sizeof header);  // BUG
  pthread_join(sender, NULL);
}

static long size_of_log(void) {
  struct stat status;
  return stat("log", &status) == 0 ? status.st_size : -1;
}

void ignores_fclose(void) {
  FILE* log = fopen("log", "w");
  if (log == NULL || fputs("entry", log) < 0) return;
  fclose(log);
  assert(size_of_log() == 5);  // BUG
}

void checks_everything(void) {
  int log = open("log", O_WRONLY | O_CREAT, 0600);
  assert(log >= 0 || errno == EMFILE);
  for (long done = 0, count; log >= 0 && done < 5; done += count) {
    count = write(log, &"entry"[done], 5 - done);
    assert(count > 0 || errno == ENOSPC || errno == EIO);
    if (count < 0) return;
  }
  assert(log < 0 || size_of_log() == 5);
}

void trusts_open(void) {
  FILE* log = fopen("log", "w");
  log->_flags |= 0;  // BUG
  fclose(log);
}

void trusts_mmap(void) {
  assert(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);  // BUG
}

void small_writes_stay_whole(void) {
  pipe(ends);
  assert(write(ends[1], "head", 4) == 4);
  eventfd_t count = 1;
  int counter = eventfd(0, 0);
  assert(write(counter, &count, sizeof count) == sizeof count && read(counter, &count, sizeof count) == sizeof count);
}

int main(void) { RUN(); }
