// Correct uses of each construct, with the results that OpenMP promises. tests/cli/test_openmp.py runs this
// natively too, on LLVM's runtime and on heddle's.
// NEEDS: libomp-19-dev
// CASE: -fopenmp -DTEAM=2 => verified
// CASE: -fopenmp -DTEAM=3 => verified
#include <omp.h>

#include <algorithm>
#include <cassert>
#include <complex>
#include <string>
#include <thread>
#include <vector>

#ifndef PART
#include <heddle.h>
#define PART heddle_range(0, 15)
#endif

static void regions() {
  assert(!omp_in_parallel() && omp_get_num_threads() == 1 && omp_get_level() == 0);
  int seen[TEAM] = {}, first = 7, masters = 0, masked = -1;
#pragma omp parallel firstprivate(first)
  {
    assert(omp_in_parallel() && omp_get_num_threads() == TEAM && first++ == 7);
    seen[omp_get_thread_num()]++;
#pragma omp barrier
    assert(std::count(seen, seen + TEAM, 1) == TEAM);
#pragma omp master
    masters++;
#pragma omp masked filter(1)
    masked = omp_get_thread_num();
  }
  assert(masters == 1 && masked == 1);
#pragma omp parallel num_threads(4) if (masters == 0)
  assert(omp_get_num_threads() == 1 && omp_get_level() == 1 && omp_get_active_level() == 0);
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
#pragma omp parallel
  assert(omp_get_num_threads() == TEAM && a + b + c + d + e + f + g + h == 36);
}

static void nested() {
#pragma omp parallel
#pragma omp parallel
  assert(omp_get_num_threads() == 1 && omp_get_level() == 2 && omp_get_team_size(1) == TEAM);
  omp_set_max_active_levels(2);
  int seen[TEAM][2] = {};
#pragma omp parallel
#pragma omp parallel num_threads(2)
  seen[omp_get_ancestor_thread_num(1)][omp_get_thread_num()] += omp_get_active_level();
  for (auto& row : seen) assert(row[0] == 2 && row[1] == 2);
}

template <class Index>
static void static_loops_over() {
  for (const Index size : {0, 1, 2, 7}) {
    int count[8] = {}, owner[8] = {};
    Index last = 99, last_of_chunks = 99;
#pragma omp parallel
    {
#pragma omp for lastprivate(last) schedule(static)
      for (Index i = size; i > 0; i--) count[i - 1]++, last = i;
#pragma omp for schedule(static, 2) lastprivate(last_of_chunks)
      for (Index i = 0; i < size; i++) count[i]++, owner[i] = omp_get_thread_num(), last_of_chunks = i;
#pragma omp for schedule(static, 1000)
      for (Index i = 0; i < size; i++) count[i]++;
    }
    for (Index i = 0; i < 8; i++) assert(i < size ? count[i] == 3 && owner[i] == int(i / 2 % TEAM) : count[i] == 0);
    assert(size == 0 || (last == 1 && last_of_chunks == size - 1));
  }
}

static void static_loops() {
  static_loops_over<int>();
  static_loops_over<unsigned>();
  static_loops_over<long>();
  static_loops_over<unsigned long>();
}

static void dynamic_loops() {
  int count[5][5] = {}, last = -1;
  omp_set_schedule(omp_sched_static, 3);
#pragma omp parallel
  {
#pragma omp for schedule(dynamic, 3) collapse(2) lastprivate(last)
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 5; j++) count[i][j]++, last = 5 * i + j;
#pragma omp for schedule(guided) nowait
    for (long i = 0; i < 5; i++) count[0][i]++;
#pragma omp for schedule(runtime) nowait
    for (unsigned i = 0; i < 5; i++) count[1][i] += omp_get_thread_num() == int(i / 3);
#pragma omp for schedule(auto) nowait
    for (int i = 0; i < 15; i++) count[2 + i / 5][i % 5]++;
  }
  for (auto& row : count) assert(std::count(row, row + 5, 2) == 5);
  assert(last == 24);
}

static void ordered_loops() {
  std::string text;
#pragma omp parallel
  {
#pragma omp for ordered schedule(dynamic, 2)
    for (int i = 0; i < 9; i++) {
      if (i == 3) continue;
#pragma omp ordered
      text += char('0' + i);
    }
#pragma omp for ordered
    for (int i = 0; i < 5; i++)
#pragma omp ordered
      text += char('a' + i);
  }
  assert(text == "01245678abcde");
}

static void doacross() {
  int sums[3] = {1, 2, 3};
#pragma omp parallel for ordered(1) num_threads(2) schedule(static, 1)
  for (int i = 1; i < 3; i++) {
#pragma omp ordered depend(sink : i - 1)
    sums[i] += sums[i - 1];
#pragma omp ordered depend(source)
  }
  assert(sums[2] == 6);
}

static void sections_and_single() {
  int done[4] = {}, last = 0, singles = 0;
#pragma omp parallel
  {
#pragma omp sections lastprivate(last)
    {
      done[0]++, last = 1;
#pragma omp section
      done[1]++, last = 2;
#pragma omp section
      done[2]++, last = 3;
#pragma omp section
      done[3]++, last = 4;
    }
    int own = 0;
#pragma omp single copyprivate(own)
    own = 40 + last + singles++;
    assert(own == 44);
  }
  assert(std::count(done, done + 4, 1) == 4 && singles == 1);
}

#pragma omp declare reduction(join : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

static void reductions() {
  for (int round = 0; round < 8; round++) {
    int sum = 0, most = 0, counts[2] = {};
    std::vector<int> all;
#pragma omp parallel for reduction(+ : sum, counts[:2]) reduction(max : most) reduction(join : all)
    for (int i = 1; i <= 10; i++) sum += i, most = std::max(most, i), counts[i % 2]++, all.push_back(i);
    assert(sum == 55 && most == 10 && counts[0] == 5 && all.size() == 10);
  }
}

static void exclusion() {
  int plain = 0, ticket = 0;
  double real = 0;
#pragma omp parallel num_threads(2)
  {
#pragma omp critical(name)
    plain++;
#pragma omp atomic
    real += 0.5;
    int mine;
#pragma omp atomic capture
    mine = ticket++;
    assert(mine < 2);
  }
  assert(plain == 2 && real == 1 && ticket == 2);
}

static void locks() {
  omp_lock_t lock;
  omp_nest_lock_t nestable;
  omp_init_lock(&lock);
  omp_init_nest_lock(&nestable);
  int first = 0, second = 0;
#pragma omp parallel num_threads(2)
  {
    while (!omp_test_lock(&lock)) {
    }
    first++;
    omp_unset_lock(&lock);
    omp_set_nest_lock(&nestable);
    assert(omp_test_nest_lock(&nestable) == 2);
    omp_unset_nest_lock(&nestable);
    second++;
    omp_unset_nest_lock(&nestable);
  }
  omp_destroy_lock(&lock);
  omp_destroy_nest_lock(&nestable);
  assert(first == 2 && second == 2);
}

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) untied final(n < 4)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n != 5)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void tasks() {
  assert(fibonacci(4) == 3);
  int deep = 0;
  std::string text(40, 'x');
#pragma omp parallel
#pragma omp master
  {
    assert(fibonacci(7) == 13);
#pragma omp taskgroup
#pragma omp task firstprivate(text)
#pragma omp task shared(deep)
    deep = int(text.size());
    assert(deep == 40);
#pragma omp task
    deep++;
  }
  assert(deep == 41);
}

static void dependences() {
  int x = 0, left = 0, right = 0, total = 0;
#pragma omp parallel
#pragma omp master
  {
#pragma omp task depend(out : x)
    x = 1;
#pragma omp task depend(in : x) depend(out : left)
    left = x;
#pragma omp task depend(in : x) depend(out : right)
    right = x;
#pragma omp task depend(inout : x)
    x = 5;
#pragma omp task depend(in : left) depend(mutexinoutset : total)
    total += left;
#pragma omp task depend(in : right) depend(mutexinoutset : total)
    total += right;
#pragma omp task depend(in : x) if (false)
    assert(x == 5);
#pragma omp taskwait depend(in : total)
    assert(total == 2);
  }
}

static void task_loops() {
  int count[30] = {}, last = 0, sum = 0;
#pragma omp parallel
#pragma omp master
  {
#pragma omp taskloop lastprivate(last)
    for (int i = 0; i < 30; i++) count[i]++, last = i;
#pragma omp taskloop grainsize(7) reduction(+ : sum)
    for (int i = 29; i >= 0; i--) sum += count[i]++;
#pragma omp taskloop num_tasks(4)
    for (int i = 0; i < last - 29; i++) count[i]++;
  }
  assert(std::count(count, count + 30, 2) == 30 && last == 29 && sum == 30);
}

static void task_reductions() {
  int sum = 1;
#pragma omp parallel
#pragma omp master
#pragma omp taskgroup task_reduction(+ : sum)
  for (int i = 1; i <= 3; i++) {
#pragma omp task in_reduction(+ : sum)
    {
      sum += i;
#pragma omp task in_reduction(+ : sum)
      sum += 10;
    }
  }
  assert(sum == 37);
}

static void team_in_a_thread() {
  std::thread([] {
    int seen[2] = {};
#pragma omp parallel num_threads(2)
    seen[omp_get_thread_num()]++;
    assert(seen[0] == 1 && seen[1] == 1);
  }).join();
}

static void many_regions() {
  std::vector<int> cells(4);
  for (int step = 0; step < 100; step++) {
#pragma omp parallel for
    for (int& cell : cells) cell++;
  }
  assert(std::count(cells.begin(), cells.end(), 100) == 4);
}

int main([[maybe_unused]] int count, [[maybe_unused]] char** arguments) {
  void (*const parts[])() = {regions,    nested,    static_loops, dynamic_loops, ordered_loops, doacross,
                             sections_and_single,   reductions,   exclusion,     locks,         tasks,
                             dependences, task_loops, task_reductions, team_in_a_thread, many_regions};
  omp_set_num_threads(TEAM);
  parts[PART]();
}
