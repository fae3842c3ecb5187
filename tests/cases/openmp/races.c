// Each of these lacks one ordering, and heddle's OpenMP runtime must not supply it by accident.
// NEEDS: libomp-19-dev
// CASE: -fopenmp -DACT=loop_with_nowait => bug:data-race
// CASE: -fopenmp -DACT=single_and_master => bug:data-race
// CASE: -fopenmp -DACT=distant_chunks => bug:data-race
// CASE: -fopenmp -DACT=first_two_sections => bug:data-race
// CASE: -fopenmp -DACT=last_two_sections => bug:data-race
// CASE: -fopenmp -DACT=reduction_and_master => bug:data-race
// CASE: -fopenmp -DACT=after_ordered => bug:data-race
// CASE: -fopenmp -DACT=two_critical_names => bug:data-race
// CASE: -fopenmp -DACT=two_readers_write => bug:data-race
// CASE: -fopenmp -DACT=grandchild => bug:data-race
// CASE: -fopenmp -DACT=nested_teams => bug:data-race
// CASE: -fopenmp -DACT=with_one_input => bug:data-race
#include <heddle.h>
#include <omp.h>

int x, cells[100];

void change(void) { x++; }  // BUG

void loop_with_nowait(void) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < 2; i++)
      if (i == 1) change();
#pragma omp master
    change();
  }
}

void single_and_master(void) {
#pragma omp parallel
  {
#pragma omp master
    change();
#pragma omp single
    change();
  }
}

void distant_chunks(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 100; i++)
    if (i % 64 == 5) change();
}

void three_sections(int without) {
#pragma omp parallel sections
  {
    if (without != 0) change();
#pragma omp section
    change();
#pragma omp section
    if (without != 2) change();
  }
}

void first_two_sections(void) { three_sections(2); }
void last_two_sections(void) { three_sections(0); }

// Only the order in which thread 1 combines first shows the race, and by then there are too many to search.
void reduction_and_master(void) {
  for (int round = 0; round < 10; round++) {
#pragma omp parallel
    {
#pragma omp master
      if (round == 9) change();
#pragma omp for reduction(+ : x)
      for (int i = 0; i < 2; i++) x++;
    }
  }
}

void after_ordered(void) {
#pragma omp parallel for ordered schedule(static, 1)
  for (int i = 0; i < 2; i++) {
#pragma omp ordered
    cells[0]++;
    change();
  }
}

void two_critical_names(void) {
#pragma omp parallel
  if (omp_get_thread_num() == 0) {
#pragma omp critical(one)
    change();
  } else {
#pragma omp critical(other)
    change();
  }
}

void two_readers_write(void) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 20; i++) {
#pragma omp task depend(in : x)
    if (i == 3 || i == 17) change();
  }
}

void grandchild(void) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
#pragma omp task
    change();
#pragma omp taskwait
    change();
  }
}

void nested_teams(void) {
  omp_set_nested(1);
#pragma omp parallel
#pragma omp master
#pragma omp parallel
  change();
}

void with_one_input(void) {
  int key;
  heddle_input(key);
#pragma omp parallel for firstprivate(key)
  for (int i = 0; i < 2; i++)
    if (i == 0 || key * 3 == 4713) change();
}

int main(void) { ACT(); }
