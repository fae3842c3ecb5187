// Each run leaves descriptors of every kind open, a file and a folder behind, and a child that has not been reaped.
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

static int ends[2];

static void* take(void* unused) {
  char byte;
  return read(ends[0], &byte, 1) == 1 ? unused : ends;
}

int main(void) {
  if (pipe(ends) != 0 || mkdir("/tmp/holdings", 0700) != 0) return 1;
  if (write(open("/tmp/holdings/file", O_CREAT | O_WRONLY, 0600), "x", 1) != 1) return 1;
  if (fork() == 0) _exit(write(ends[1], "x", 1) != 1);
  epoll_create1(0);
  eventfd(0, 0);
  timerfd_create(CLOCK_MONOTONIC, 0);
  listen(socket(AF_INET, SOCK_STREAM, 0), 1);
  pthread_t thread;
  pthread_create(&thread, NULL, take, NULL);
  pthread_join(thread, NULL);
}
