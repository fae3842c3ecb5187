// Programs that can tell which thread runs a task or a chunk, or how many run at once.
// NEEDS: libomp-19-dev
// CASE: -fopenmp -DACT=slot_for_each_thread => verified
// CASE: -fopenmp -DACT=slot_across_taskwait => bug:assertion
// CASE: -fopenmp -DACT=buffer_for_each_thread -DBUFFERS=2 => clean
// CASE: -fopenmp -DACT=buffer_for_each_thread -DBUFFERS=1 => bug:assertion
// CASE: -fopenmp -DACT=counts_on_even_shares => bug:assertion
// CASE: -fopenmp -DACT=private_to_threads -DTHREADPRIVATE => verified
#include <assert.h>
#include <omp.h>
#include <stdatomic.h>

int slots[2];

void slot_for_each_thread(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int i = 1; i <= 2; i++) {
#pragma omp task
    slots[omp_get_thread_num()] += i;
  }
  assert(slots[0] + slots[1] == 3);
}

// The waiting thread may run the child itself.
void slot_across_taskwait(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  {
    slots[omp_get_thread_num()] = 1;
#pragma omp task
    slots[omp_get_thread_num()] = 2;
#pragma omp taskwait
    assert(slots[omp_get_thread_num()] == 1);  // BUG
  }
}

#ifdef BUFFERS
// Three tasks are ready, but a team of two never runs them all at once.
void buffer_for_each_thread(void) {
  atomic_int in_use = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int i = 0; i < 3; i++) {
#pragma omp task
    {
      assert(in_use++ < BUFFERS);  // BUG
      in_use--;
    }
  }
}
#endif

void counts_on_even_shares(void) {
#pragma omp parallel for schedule(dynamic) num_threads(2)
  for (int i = 0; i < 4; i++) slots[omp_get_thread_num()]++;
  assert(slots[1] != 3);  // BUG
}

#ifdef THREADPRIVATE
int own;
#pragma omp threadprivate(own)

void private_to_threads(void) {
  own = 10;
#pragma omp parallel num_threads(2) copyin(own)
  own += omp_get_thread_num();
#pragma omp parallel num_threads(2)
  {
    assert(own == 10 + omp_get_thread_num());
#pragma omp master
#pragma omp task
    assert(own >= 10);
  }
}
#endif

int main(void) { ACT(); }
