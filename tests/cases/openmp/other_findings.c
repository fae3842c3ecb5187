// Bugs that are no races, what heddle assumes, and what it does not cover.
// NEEDS: libomp-19-dev
// CASE: -fopenmp -DACT=two_lock_orders => bug:deadlock
// CASE: -fopenmp -DACT=barrier_for_one => bug:deadlock
// CASE: -fopenmp -DACT=foreign_unlock => bug:sync-misuse
// CASE: -fopenmp -DACT=task_outlives_local --ignore data-race => bug:use-after-free
// CASE: -fopenmp -DACT=leak_in_region => bug:leak
// CASE: -fopenmp -DACT=large_dynamic_loop => verified executions=23 assuming:patterns assuming:team
// CASE: -fopenmp -DACT=independent_tasks => verified executions=2
// CASE: -fopenmp -DACT=vector_loop => verified assuming:simd
// CASE: -fopenmp -DACT=league => inconclusive reason:teams
#include <omp.h>
#include <stdlib.h>

omp_lock_t locks[2];
int cells[1000];

void two_lock_orders(void) {
  omp_init_lock(&locks[0]);
  omp_init_lock(&locks[1]);
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
    omp_set_lock(&locks[me]);
    omp_set_lock(&locks[1 - me]);  // BUG
    omp_unset_lock(&locks[0]);
    omp_unset_lock(&locks[1]);
  }
}

void barrier_for_one(void) {
#pragma omp parallel
  if (omp_get_thread_num() == 1) {
#pragma omp barrier  // BUG
  }
}

void foreign_unlock(void) {
  omp_init_lock(&locks[0]);
  omp_set_lock(&locks[0]);
#pragma omp parallel
  if (omp_get_thread_num() == 1) omp_unset_lock(&locks[0]);  // BUG
}

void start_task(void) {
  int local = 0;
#pragma omp task shared(local)
  local = 1;  // BUG
}

void task_outlives_local(void) {
#pragma omp parallel
#pragma omp master
  start_task();
}

void leak_in_region(void) {
#pragma omp parallel
  {
    int* block = malloc(sizeof *block);  // BUG
    if (omp_get_thread_num() == 0) free(block);
  }
}

void large_dynamic_loop(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 1000; i++) cells[i] = i;
}

void independent_tasks(void) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 50; i++) {
#pragma omp task
    cells[i] = i;
  }
}

void vector_loop(void) {
#pragma omp parallel for simd
  for (int i = 0; i < 100; i++) cells[i] = i;
}

void league(void) {
#pragma omp teams distribute
  for (int i = 0; i < 4; i++) cells[0]++;
}

int main(void) { ACT(); }
