// A run may write in its copy of the working folder, which each run finds fresh. Anything further is stopped.
// CASE: -DACT=scratch_file => verified executions>=2
// CASE: -DACT=write_outside => inconclusive
// CASE: -DACT=open_socket => inconclusive reason:socket
// CASE: -DACT=start_program => inconclusive reason:process
// CASE: -DACT=start_process => bug:abort
// CASE: -DACT=start_process --allow-side-effects => bug:abort
#include <assert.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void scratch_file(void) {
  assert(fopen("notes.txt", "r") == NULL);
  FILE *file = fopen("notes.txt", "w+");
  if (heddle_range(0, 1)) fputs("yes, or ", file);
  fputs("no", file);
  rewind(file);
  assert(fgetc(file) >= 'n');
  fclose(file);
}

// None of these gets as far as its abort.
void write_outside(void) { fopen("/no-such-folder/notes.txt", "w"), abort(); }
void open_socket(void) { socket(AF_NETLINK, SOCK_RAW, 0), abort(); }
void start_program(void) { execl("/no-such-program", "no-such-program", NULL), abort(); }

void start_process(void) {
  if (fork() == 0) _exit(7);
  int status;
  wait(&status);
  if (WEXITSTATUS(status) == 7) abort();
}

int main(void) { ACT(); }
