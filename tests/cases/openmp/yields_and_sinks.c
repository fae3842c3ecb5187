// NEEDS: libomp-19-dev
// CASE: -fopenmp -DRUN=keeps_scratch_over_yield => bug:assertion
// CASE: -fopenmp -DRUN=yields_until_done => verified
// CASE: -fopenmp -DRUN=looks_past_the_last_column => verified
#include <assert.h>
#include <omp.h>

static int scratch[2];

void keeps_scratch_over_yield(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  {
    scratch[0] = 1;
#pragma omp task
    scratch[omp_get_thread_num()] = 2;
#pragma omp taskyield
    assert(scratch[0] == 1);  // BUG
  }
}

void yields_until_done(void) {
  _Atomic int runner = -1;
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp task
    runner = omp_get_thread_num();
    while (runner < 0) {
#pragma omp taskyield
    }
  }
}

// A sink outside the loop is ignored.
void looks_past_the_last_column(void) {
  int cells[3][4] = {0};
#pragma omp parallel for ordered(2) schedule(static, 1) num_threads(2)
  for (int i = 1; i < 3; i++)
    for (int j = 1; j < 3; j++) {
#pragma omp ordered depend(sink : i - 1, j + 1) depend(sink : i - 1, j)
      cells[i][j] = cells[i - 1][j + 1] + cells[i - 1][j] + cells[i][j - 1] + 1;
#pragma omp ordered depend(source)
    }
  assert(cells[2][2] == 7);
}

int main(void) { RUN(); }
