// An OpenMP loop adds to a shared total with no `reduction` clause.
// NEEDS: libomp-19-dev
// CASE: -fopenmp => bug:data-race
// CASE: -fopenmp -DFIXED => verified executions=2
#include <assert.h>

int main(void)
{
    int total = 0;
#ifdef FIXED
#pragma omp parallel for num_threads(2) reduction(+ : total)
#else
#pragma omp parallel for num_threads(2)
#endif
    for (int i = 1; i <= 4; i++)
        total += i; // BUG
    assert(total == 10);
    return 0;
}
