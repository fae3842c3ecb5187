"""What heddle says of a search that ran out of time."""

import math

from support import InFolder, kinds

# Each thread takes the lock once, so there is an execution for each order of the threads.
LOCKS = """#include <assert.h>
#include <pthread.h>
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
long last;
void *work(void *number) {
  pthread_mutex_lock(&lock);
  last = (long)number;
  pthread_mutex_unlock(&lock);
  return 0;
}
int main(void) {
  pthread_t threads[N];
  for (long i = 0; i < N; i++) pthread_create(&threads[i], 0, work, (void *)i);
  for (int i = 0; i < N; i++) pthread_join(threads[i], 0);
}
"""

# Depth first, the search changes the last bits first, and never comes to the first.
BITS = """#include <assert.h>
#include <heddle.h>
int main(void) {
  int set = 0;
  for (int i = 0; i < 40; i++)
    if (heddle_range(0, 1)) set += i < FAILING ? 100 : 1;
  assert(set < 100);
}
"""


class Forecast(InFolder):
    def test_the_estimate_is_near_the_number_of_runs(self) -> None:
        self.write("a.c", LOCKS)
        for strategy in ("auto", "dpor"):
            report = self.check("a.c", "-DN=10", "--strategy", strategy, "-j1", "--time", "0.5", verdict="inconclusive")
            self.assertLess(abs(math.log(report["stats"]["estimated_runs"] / math.factorial(10))), math.log(5))
            self.assertRegex(report["reasons"][0],
                             r"; it (needs about \d+ \w+ in all, so give it --time \d+[smh]$|probably needs)")

    def test_a_search_with_no_end_is_to_be_made_smaller(self) -> None:
        report = self.check(self.write("a.c", LOCKS), "-DN=24", "--strategy", "graph", "-j1", "--time", "0.5",
                            verdict="inconclusive")
        self.assertIn("so make the test smaller", report["reasons"][0])
        self.assertIn("48 steps (48 by the 24 threads created at a.c:13; 24 at a.c:6, 24 at a.c:8)",
                      report["notes"][-1])

    def test_branches_on_inputs_are_named_under_a_strategy_with_no_estimate(self) -> None:
        report = self.check(self.write("a.c", BITS), "-DFAILING=0", "--strategy", "flip", "-j1", "--time", "0.3",
                            verdict="inconclusive")
        self.assertNotIn("estimated_runs", report["stats"])
        self.assertTrue(report["reasons"][0].endswith("give it more with --time"))
        self.assertIn("40 branches on inputs (40 at a.c:6)", report["notes"][-1])

    def test_a_failure_that_the_estimate_meets_is_a_finding(self) -> None:
        report = self.check(self.write("a.c", BITS), "-DFAILING=10", "--strategy", "dpor", "-j1", "--time", "0.3",
                            verdict="bug")
        self.assertEqual(kinds(report), ["assertion"])

    def test_a_search_that_ends_has_no_forecast(self) -> None:
        report = self.check(self.write("a.c", LOCKS), "-DN=4", verdict="verified")
        self.assertNotIn("estimated_runs", report["stats"])
        self.assertEqual([note for note in report["notes"] if "shorten" in note], [])
