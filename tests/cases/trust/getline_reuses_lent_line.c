// Bug: getline overwrites the line that a worker is still reading, which is a data race.
// CASE: => bug:data-race
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void *work(void *line) { return (void *)strlen(line); }
int main(void) {
  FILE *file = tmpfile();
  fputs("one\nthree\n", file);
  rewind(file);
  char *line = NULL;
  size_t room = 0;
  pthread_t worker;
  getline(&line, &room, file);
  pthread_create(&worker, NULL, work, line);
  getline(&line, &room, file);
  pthread_join(worker, NULL);
  free(line);
  fclose(file);
}
