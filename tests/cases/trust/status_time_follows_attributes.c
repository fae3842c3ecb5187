// Correct: a change to a file's mode, times or names moves its st_ctime and not its st_mtime, in a child too.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int file;
static struct stat last;

static void expect_change_of_status(void) {
  struct stat now;
  fstat(file, &now);
  assert(now.st_ctime > last.st_ctime);
  assert(now.st_mtime == last.st_mtime);
  last = now;
  sleep(2);
}

int main(void) {
  file = open("first", O_CREAT | O_WRONLY, 0600);
  fstat(file, &last);
  sleep(2);
  fchmod(file, 0640);
  expect_change_of_status();
  rename("first", "second");
  expect_change_of_status();
  link("second", "third");
  expect_change_of_status();
  unlink("third");
  expect_change_of_status();
  futimens(file, (struct timespec[]){{.tv_sec = 1}, {.tv_nsec = UTIME_OMIT}});
  expect_change_of_status();
  if (fork() == 0) _exit(chmod("second", 0600));
  wait(NULL);
  expect_change_of_status();
  unlink("second");
}
