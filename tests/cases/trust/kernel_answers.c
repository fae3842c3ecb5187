// A system call gives the answer that Linux gives, or is a gap.
// CASE: -DRUN=bad_pages_fail => verified
// CASE: -DRUN=mapping_changes_time => verified
// CASE: -DRUN=select_uses_up_time => verified
// CASE: -DRUN=pipe_stops_blocking => verified
// CASE: -DRUN=other_request => inconclusive reason:ioctl
// CASE: -DRUN=redirected_among_threads => inconclusive reason:redirected
// CASE: -DRUN=own_status => inconclusive reason:/proc
// CASE: -DRUN=harmless_options => verified
// CASE: -DRUN=option_reads_back => verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

static void* print(void* unused) {
  puts("a");
  return NULL;
}

static time_t changed_at(int file) {
  struct stat status;
  fstat(file, &status);
  return status.st_mtime;
}

void bad_pages_fail(void) {
  char* page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(madvise(page, 4096, MADV_SEQUENTIAL) == 0 && msync(page, 4096, MS_SYNC) == 0);
  assert(madvise(page + 16, 16, MADV_SEQUENTIAL) == -1 && errno == EINVAL);
  assert(msync(page + 16, 16, MS_SYNC) == -1 && errno == EINVAL);
  assert(msync(page, 4096, MS_SYNC | MS_ASYNC) == -1 && errno == EINVAL);
  munmap(page, 4096);
  assert(msync(page, 4096, MS_SYNC) == -1 && errno == ENOMEM);
  assert(mlock(page, 4096) == -1 && errno == ENOMEM);
}

void mapping_changes_time(void) {
  int file = open("data", O_RDWR | O_CREAT, 0600);
  ftruncate(file, 100);
  char* data = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  time_t before = changed_at(file);
  sleep(2);
  msync(data, 100, MS_SYNC);
  assert(changed_at(file) == before);
  data[99] = 1;
  munmap(data, 8192);
  assert(changed_at(file) > before);
}

void select_uses_up_time(void) {
  struct timeval period = {0, 1000};
  select(0, NULL, NULL, NULL, &period);
  assert(period.tv_usec == 0);
}

void pipe_stops_blocking(void) {
  int ends[2], on = 1;
  pipe(ends);
  assert(ioctl(ends[0], FIONBIO, &on) == 0 && !isatty(ends[0]));
  assert(read(ends[0], &on, 1) == -1 && errno == EAGAIN);
}

void other_request(void) {
  int size;
  ioctl(fileno(tmpfile()), FIGETBSZ, &size);
}

void redirected_among_threads(void) {
  pthread_t printer;
  pthread_create(&printer, NULL, print, NULL);
  dup2(fileno(tmpfile()), STDOUT_FILENO);
  pthread_join(printer, NULL);
}

void own_status(void) {
  int id = 0;
  fscanf(fopen("/proc/self/stat", "r"), "%d", &id);
  assert(id == getpid());
}

void harmless_options(void) {
  enum { set_vma = 0x53564d41 };
  char* page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  prctl(set_vma, 0, page, 4096, "arena");
  assert(prctl(PR_GET_TIMERSLACK) > 0 && prctl(PR_SET_TIMERSLACK, 1000) == 0);
  char name[16];
  assert(prctl(PR_GET_NAME, name) == 0 && name[0] != 0);
}

void option_reads_back(void) {
  prctl(PR_SET_DUMPABLE, 0);
  assert(prctl(PR_GET_DUMPABLE) == 0);
}

int main(void) { RUN(); }
