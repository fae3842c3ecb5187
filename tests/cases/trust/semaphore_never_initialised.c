// Bug: sem_init is missing, so the semaphore holds whatever malloc left.
// CASE: => inconclusive
#define _GNU_SOURCE
#include <semaphore.h>
#include <stdlib.h>

struct pool { sem_t slots; int used; };
int main(void) {
  struct pool* pool = malloc(sizeof *pool);
  pool->used = 0;
  sem_post(&pool->slots);
  sem_wait(&pool->slots);
  sem_destroy(&pool->slots);
  free(pool);
}
