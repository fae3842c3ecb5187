// What a program changes in the kernel shows in later calls, or else the verdict says that it cannot.
// CASE: => verified
// CASE: -DPRIORITY => verified
// CASE: -DAFFINITY => verified
// CASE: -DDESCRIPTORS => inconclusive
// CASE: -DJOINED => bug:sync-misuse
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t handled;
static void count(int number) { handled++; }
static void *idle(void *unused) { return unused; }

static void blocked_signal_waits(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  signal(SIGUSR1, count);
  sigprocmask(SIG_BLOCK, &set, NULL);
  raise(SIGUSR1);
  raise(SIGUSR1);
  assert(handled == 0);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  assert(handled == 1);
}

static void file_follows_clock(void) {
  struct stat before, after;
  int file = open("log", O_WRONLY | O_CREAT, 0600);
  fstat(file, &before);
  sleep(10);
  write(file, "x", 1);
  stat("log", &after);
  assert(after.st_mtime >= before.st_mtime + 10);
  assert(after.st_mtime <= time(NULL));
  mkdir("folder", 0700);
  stat("folder", &before);
  assert(before.st_mtime >= after.st_mtime);
}

int main(void) {
  blocked_signal_waits();
  file_follows_clock();
#ifdef PRIORITY
  if (setpriority(PRIO_PROCESS, 0, 19) == 0) assert(getpriority(PRIO_PROCESS, 0) == 19);
#endif
#ifdef AFFINITY
  cpu_set_t processors = {{1}};
  sched_setaffinity(0, sizeof processors, &processors);
  sched_getaffinity(0, sizeof processors, &processors);
  assert(CPU_COUNT(&processors) == 1);
#endif
#ifdef DESCRIPTORS
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
  assert(open("log", O_RDONLY) < 0);
#endif
#ifdef JOINED
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
  pthread_join(thread, NULL);
  pthread_kill(thread, 0);  // BUG
#endif
  close(STDOUT_FILENO);
  assert(write(STDOUT_FILENO, "x", 1) == -1 && errno == EBADF);
}
