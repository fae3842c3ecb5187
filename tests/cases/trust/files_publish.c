// A thread that sees what another did to a file also sees what it had done before, and nothing that came later.
// CASE: -DCHANGE=append -DSEEN=by_size => verified
// CASE: -DCHANGE=append -DSEEN=by_name => verified
// CASE: -DCHANGE=append -DSEEN=by_offset => verified
// CASE: -DCHANGE=extend -DSEEN=by_size => verified
// CASE: -DCHANGE=fill_pipe -DSEEN=by_count => verified
// CASE: -DCHANGE=drain_pipe -DSEEN=by_emptiness => verified
// CASE: -DCHANGE=print -DSEEN=by_position => verified
// CASE: -DCHANGE=append -DSEEN=by_size -DLATE => bug:data-race
// CASE: -DCHANGE=print -DSEEN=by_position -DLATE => bug:data-race
// CASE: -DCHANGE=append -DSEEN=regardless => bug:data-race
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static int journal;
static int ends[2];
static FILE* stream;
static volatile int result;

static int bytes_in_pipe(void) {
  int count = 0;
  ioctl(ends[0], FIONREAD, &count);
  return count;
}

void append(void) { write(journal, "x", 1); }
void extend(void) { ftruncate(journal, 1); }
void fill_pipe(void) { write(ends[1], "x", 1); }
void drain_pipe(void) { read(ends[0], (char[1]){0}, 1); }
void print(void) { fputs("x", stream); }

int by_size(void) {
  struct stat status;
  return fstat(journal, &status) == 0 && status.st_size > 0;
}
int by_name(void) {
  struct stat status;
  return stat("journal", &status) == 0 && status.st_size > 0;
}
int by_offset(void) { return lseek(journal, 0, SEEK_CUR) > 0; }
int by_count(void) { return bytes_in_pipe() == 2; }
int by_emptiness(void) { return bytes_in_pipe() == 0; }
int by_position(void) { return ftell(stream) > 0; }
int regardless(void) { return by_offset() >= 0; }

static void* work(void* unused) {
  result = 1;
  CHANGE();
#ifdef LATE
  result = 2;
#endif
  return unused;
}

int main(void) {
  journal = open("journal", O_CREAT | O_RDWR, 0600);
  stream = tmpfile();
  pipe(ends);
  fill_pipe();
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  if (SEEN()) (void)result;
  pthread_join(worker, NULL);
}
