// Makes the calls of a generated "sequence.h", and prints what each returned and which bytes it changed.
// A second thread waits meanwhile, so that heddle records the accesses that it takes each call to make.
// An argument names a file with a byte for each byte of `buffers`, which is inverted if that byte is not 0.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

enum { a, b, c, pointers, buffers_per_call };

static _Alignas(16) char buffers[CALLS][buffers_per_call][BUFFER_SIZE];
static char before[CALLS][buffers_per_call][BUFFER_SIZE];
static double results[CALLS];
static int errors[CALLS];
static sem_t finished;

static void* wait_for_main(void* unused) {
  sem_wait(&finished);
  return unused;
}

static timer_t silent_timer;

static void only_user_signal(void* set) {
  sigemptyset(set);
  sigaddset(set, SIGUSR2);
}

static void leave_pending(int value) {
  sigset_t set;
  only_user_signal(&set);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  pthread_sigqueue(pthread_self(), SIGUSR2, (union sigval){.sival_ptr = (void*)(long)value});
}

static int sign(int number) { return (number > 0) - (number < 0); }

static int through_vsnprintf(char* text, size_t size, const char* format, ...) {
  va_list list;
  va_start(list, format);
  const int length = vsnprintf(text, size, format, list);
  va_end(list);
  return length;
}

static int ends[2], pair[2], tcp[2], udp, bell, timer, set;

static struct sockaddr_in bind_locally(int socket) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  bind(socket, (struct sockaddr*)&address, sizeof address);
  getsockname(socket, (struct sockaddr*)&address, &(socklen_t){sizeof address});
  return address;
}

static void open_descriptors(void) {
  pipe2(ends, O_NONBLOCK);
  socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
  bell = eventfd(0, EFD_NONBLOCK);
  timer = timerfd_create(CLOCK_MONOTONIC, 0);
  set = epoll_create1(0);
  epoll_ctl(set, EPOLL_CTL_ADD, pair[0], &(struct epoll_event){EPOLLOUT});

  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  struct sockaddr_in address = bind_locally(listener);
  listen(listener, 1);
  tcp[0] = socket(AF_INET, SOCK_STREAM, 0);
  connect(tcp[0], (struct sockaddr*)&address, sizeof address);
  tcp[1] = accept(listener, NULL, NULL);
  udp = socket(AF_INET, SOCK_DGRAM, 0);
  address = bind_locally(udp);
  connect(udp, (struct sockaddr*)&address, sizeof address);
}

/// Returns how many of its calls fail.
static int connect_by_name(const struct sockaddr* name, struct sockaddr* peer, socklen_t* peer_size) {
  const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  const int client = socket(AF_UNIX, SOCK_STREAM, 0);
  int failures = -bind(listener, name, sizeof(struct sockaddr_un));
  failures -= listen(listener, 1);
  failures -= connect(client, name, sizeof(struct sockaddr_un));
  failures -= close(accept(listener, peer, peer_size));
  return failures - close(client) - close(listener) - unlink("listener");
}

static void invert_marked_bytes(const char* path) {
  FILE* marks = fopen(path, "r");
  for (char* byte = buffers[0][0]; byte < (char*)buffers + sizeof buffers; byte++)
    if (fgetc(marks) != 0) *byte = (char)~*byte;
  fclose(marks);
}

static void print_changes(int call) {
  printf("%d %.17g %d", call, results[call], errors[call]);
  for (int buffer = a; buffer < pointers; buffer++)
    for (int i = 0; i < BUFFER_SIZE; i++)
      if (buffers[call][buffer][i] != before[call][buffer][i])
        printf(" %d=%d", buffer * BUFFER_SIZE + i, buffers[call][buffer][i]);
  // Addresses differ from run to run, so here it only counts which words changed.
  for (int i = 0; i < BUFFER_SIZE; i += 8)
    if (memcmp(&buffers[call][pointers][i], &before[call][pointers][i], 8) != 0)
      printf(" %d=*", pointers * BUFFER_SIZE + i);
  printf("\n");
}

#define A buffers[call][a]
#define B buffers[call][b]
#define C buffers[call][c]
#define P buffers[call][pointers]

int main(int argc, char** argv) {
  const int fd = open("first", O_RDWR | O_CREAT | O_TRUNC, 0600);
  FILE* const f = fopen("second", "w+");
  open_descriptors();
  memset(buffers, 0xA5, sizeof buffers);
  timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &silent_timer);
  int call = 0;
#define STEP(set_up, expression) \
  set_up;                        \
  call++;
#include "sequence.h"
#undef STEP
  if (argc > 1) invert_marked_bytes(argv[1]);

  pthread_t waiter;
  sem_init(&finished, 0, 0);
  pthread_create(&waiter, NULL, wait_for_main, NULL);
  // The judge finds the buffers by this read of them all.
  memcpy(before, buffers, sizeof buffers);
  call = 0;
#define STEP(set_up, expression) \
  errno = 0;                     \
  results[call] = expression;    \
  errors[call] = errno;          \
  call++;
#include "sequence.h"
  sem_post(&finished);
  pthread_join(waiter, NULL);

  for (call = 0; call < CALLS; call++) print_changes(call);
  return 0;
}
