// Wherever a handler ends the program, the code that it has interrupted still holds its blocks.
// CASE: => verified
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void give_up(int signal) { _exit(0); }

int main(void) {
  signal(SIGALRM, give_up);
  int ends[2];
  pipe(ends);
  alarm(1);
  char* message = calloc(8, 1);
  write(ends[1], message, 8);
  char* copy = malloc(8);
  read(ends[0], copy, 8);
  free(message);
  close(ends[0]);
  free(copy);
  close(ends[1]);
}
