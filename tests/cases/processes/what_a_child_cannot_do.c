// The guard stops a child's side effects as it does the program's, and what heddle cannot follow between
// processes is a gap.
// CASE: -DCHILD=execute => inconclusive reason:process
// CASE: -DCHILD=fork => inconclusive reason:fork
// CASE: -DCHILD=post_shared => inconclusive reason:share
// CASE: -DCHILD=write_input => inconclusive reason:input
// CASE: -DCHILD=use_epoll => inconclusive reason:child
// CASE: -DCHILD=pause -DLEAVES => inconclusive reason:outlives
#include <heddle.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t* shared;
static int ends[2], set;

void execute(void) {
  execl("/no-such-program", "no-such-program", NULL);
  heddle_assert(0);
}

void post_shared(void) { sem_post(shared); }
void use_epoll(void) { epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &(struct epoll_event){EPOLLIN}); }

void write_input(void) {
  char byte;
  heddle_input(byte);
  write(ends[1], &byte, 1);
}

int main(void) {
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sem_init(shared, 1, 0);
  pipe(ends);
  set = epoll_create1(0);
  if (fork() == 0) {
    CHILD();
    _exit(0);
  }
#ifndef LEAVES
  wait(NULL);
#endif
}
