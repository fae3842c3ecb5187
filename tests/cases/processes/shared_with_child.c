// Parent and child share descriptions and files, and each sees what the other does to them.
// CASE: -DRUN=polls_pipe => verified
// CASE: -DRUN=reads_standard_input => verified
// CASE: -DRUN=child_waits_for_edge => verified
// CASE: -DRUN=takes_one_message_for_each_edge => bug:deadlock
// CASE: -DRUN=sets_flag_for_both => bug:assertion
// CASE: -DRUN=closes_member => bug:assertion
// CASE: -DRUN=forks_during_poll --sleeps order => verified
// CASE: -DRUN=sees_lock_and_time => verified
// CASE: -DRUN=wipes_page => verified
// CASE: -DRUN=maps_what_child_writes => inconclusive reason:mapping
// CASE: -DRUN=limits_time_of_child => inconclusive reason:timer
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define IN_CHILD(...) \
  if (fork() == 0) {  \
    __VA_ARGS__;      \
    _exit(0);         \
  }

static int down[2], up[2];
static struct epoll_event event;

static long take(int descriptor) { return read(descriptor, &(char){0}, 1); }
static void give(int descriptor) { write(descriptor, "x", 1); }

static int set_of(int member, unsigned mode) {
  const int set = epoll_create1(0);
  epoll_ctl(set, EPOLL_CTL_ADD, member, &(struct epoll_event){EPOLLIN | mode});
  return set;
}

void polls_pipe(void) {
  fcntl(up[0], F_SETFL, O_NONBLOCK);
  IN_CHILD(give(up[1]))
  while (take(up[0]) < 0) usleep(1000);
}

void reads_standard_input(void) {
  IN_CHILD(dup2(down[0], 0), close(down[0]), take(0))
  give(down[1]);
}

void child_waits_for_edge(void) {
  IN_CHILD(epoll_wait(set_of(down[0], EPOLLET), &event, 1, -1))
  give(down[1]);
}

void takes_one_message_for_each_edge(void) {
  IN_CHILD(write(up[1], "ab", 2), take(down[0]), take(down[0]))  // BUG
  const int set = set_of(up[0], EPOLLET);
  for (int i = 0; i < 2; i++) {
    epoll_wait(set, &event, 1, -1);  // BUG
    take(up[0]);
    give(down[1]);
  }
}

void sets_flag_for_both(void) {
  IN_CHILD(take(up[0]); assert(take(down[0]) == 1))  // BUG
  fcntl(down[0], F_SETFL, O_NONBLOCK);
  give(up[1]);
  give(down[1]);
}

// The child still has the pipe, so it stays in the set.
void closes_member(void) {
  const int set = set_of(up[0], 0);
  give(up[1]);
  IN_CHILD(take(down[0]))
  close(up[0]);
  assert(epoll_wait(set, &event, 1, 0) == 0);  // BUG
  give(down[1]);
}

static void* poll_a_while(void* unused) {
  poll(&(struct pollfd){down[1], POLLPRI}, 1, 200);
  return unused;
}

void forks_during_poll(void) {
  pthread_t poller;
  pthread_create(&poller, NULL, poll_a_while, NULL);
  usleep(1000);
  IN_CHILD(close(down[1]), take(down[0]))
  pthread_join(poller, NULL);
  close(down[1]);
}

void sees_lock_and_time(void) {
  const int file = creat("output", 0600);
  struct flock lock = {.l_type = F_WRLCK};
  fcntl(file, F_SETLK, &lock);
  struct stat before, after;
  fstat(file, &before);
  IN_CHILD(fcntl(file, F_GETLK, &lock); assert(lock.l_pid == getppid()); sleep(2); give(file))
  wait(NULL);
  fstat(file, &after);
  assert(after.st_mtime >= before.st_mtime + 2);
}

void wipes_page(void) {
  int* has_seed = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *has_seed = 1;
  madvise(has_seed, 4096, MADV_WIPEONFORK);
  IN_CHILD(assert(!*has_seed))
}

void maps_what_child_writes(void) {
  const int file = open("table", O_RDWR | O_CREAT, 0600);
  IN_CHILD(give(file))
  mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
}

void limits_time_of_child(void) { IN_CHILD(alarm(1), take(down[0])) }

int main(void) {
  pipe(down);
  pipe(up);
  RUN();
  wait(NULL);
}
