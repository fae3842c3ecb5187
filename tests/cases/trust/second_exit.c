// Either of two threads may be the first to exit.
// CASE: -DRUN=worker_frees_table => unproved
// CASE: -DRUN=worker_frees_table --ignore data-race => bug:use-after-free
// CASE: -DRUN=worker_fails => inconclusive reason:status
// CASE: -DRUN=both_succeed => verified
// CASE: -DRUN=handler_exits => inconclusive reason:handler
#include <pthread.h>
#include <stdlib.h>

static int* table;

static void* quit(void* status) { exit(status != NULL); }
static void clean_up(void) { free(table); }
static void exit_again(void) { exit(0); }

static void start_quitter(void* status) {
  pthread_t worker;
  pthread_create(&worker, NULL, quit, status);
}

void worker_frees_table(void) {
  table = malloc(sizeof *table);
  atexit(clean_up);
  start_quitter(NULL);
  *table = 1;
}

void worker_fails(void) { start_quitter(&table); }
void both_succeed(void) { start_quitter(NULL); }
void handler_exits(void) { atexit(exit_again); }

int main(void) { RUN(); }
