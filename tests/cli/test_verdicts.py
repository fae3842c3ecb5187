"""What the runs must show for `verified`, and what becomes of a failure that is not confirmed."""

import signal

from support import InFolder, kinds

FAILS_IN_ONE_ORDER = """
#include <pthread.h>
#include <stdatomic.h>
atomic_int last;
void* write_often(void* unused) { for (int i = 0; i < 6; i++) last = 1; return unused; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, write_often, 0);
  for (int i = 0; i < 6; i++) last = 0;
  pthread_join(thread, 0);
  return STATUS;
}
"""

# A process that is rewound protects the data that no run has written. The one that confirms a failure does not.
FAILS_ON_FIBERS = """
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char untouched[1 << 22] = {1};
int is_in_new_process(void) {
  const unsigned long middle = (unsigned long)untouched + sizeof untouched / 2;
  char line[4096], rights[5] = "";
  unsigned long start = 0, end = 0;
  FILE* maps = fopen("/proc/self/maps", "r");
  while (end <= middle && fgets(line, sizeof line, maps)) sscanf(line, "%lx-%lx %4s", &start, &end, rights);
  fclose(maps);
  return rights[1] == 'w';
}
void* work(void* unused) {
  if (is_in_new_process()) { ON_REAL_THREADS; }
  assert(0);
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
}
"""


class Exits(InFolder):
    def test_a_failing_status_survives_resuming(self) -> None:
        options = (self.write("a.c", FAILS_IN_ONE_ORDER), "-DSTATUS=last", "--strategy", "dpor", "--resume")
        self.check(*options, "--max-runs", "100", verdict="inconclusive")
        for _ in range(2):
            self.assertIn("--check exit-status", self.check(*options, verdict="inconclusive")["reasons"][0])
        self.check(*options, "--ignore", "exit-status", verdict="verified")

    def test_a_failing_status_survives_merging(self) -> None:
        source = self.write("a.c", FAILS_IN_ONE_ORDER)
        for number in (1, 2):
            self.heddle("check", source, "-DSTATUS=last", "--shard", f"{number}/2", "--out", f"s{number}", status=0)
        self.heddle("merge", "s1", "s2", status=0)
        self.assertEqual(len(self.report()["reasons"]), 1)
        self.assertIn("status 1", self.report()["reasons"][0])

    def test_merged_shards_need_one_execution_in_all(self) -> None:
        for condition, verdict in {"0": "inconclusive", "1": "verified"}.items():
            source = self.write("a.c", f"#include <heddle.h>\nint main(void) {{ heddle_assume({condition}); }}")
            for number in (1, 2):
                self.heddle("check", source, "--shard", f"{number}/2", "--out", f"s{number}", status=0)
            self.heddle("merge", "s2", "s1", status=0)
            self.assertEqual(self.report()["verdict"], verdict)
            self.check(source, verdict=verdict)
            self.check(source, "--resume", verdict=verdict)

    def test_with_inputs_the_statuses_are_a_note(self) -> None:
        source = self.write("a.c", "#include <heddle.h>\nint main(void) { if (heddle_range(0, 9) == 7) return 3; }")
        self.assertIn("status 3", self.check(source, verdict="verified")["notes"][0])


class Unconfirmed(InFolder):
    def test_an_unreproduced_failure_has_a_witness(self) -> None:
        source = self.write("a.c", FAILS_ON_FIBERS)
        report = self.check(source, "-DON_REAL_THREADS=return 0", verdict="inconclusive")
        self.assertIn("witnesses/unconfirmed-assertion-1.json", " ".join(report["reasons"]))
        self.heddle("replay", self.out / "witnesses/unconfirmed-assertion-1.json", status=0)

    def test_an_interrupted_confirmation_is_shown_and_resumed(self) -> None:
        sign = self.folder / "confirming"
        source = self.write("a.c", FAILS_ON_FIBERS)
        stall = f'if (access("{sign}", F_OK) != 0) {{ fopen("{sign}", "w"); __asm__ volatile("1: jmp 1b"); }}'
        options = (source, f"-DON_REAL_THREADS={stall}", "--allow-side-effects", "--resume")
        process = self.start("check", *options)
        self.wait_until(sign.exists, "the failure is being confirmed")
        process.send_signal(signal.SIGINT)
        process.wait()
        self.assertEqual(self.report()["findings"], [])
        self.assertIn("before it was confirmed", " ".join(self.report()["reasons"]))
        self.assertTrue((self.out / "witnesses/unconfirmed-assertion-1.json").exists())
        self.assertEqual(kinds(self.check(*options, verdict="bug")), ["assertion"])

    def test_a_failure_after_much_output_is_confirmed(self) -> None:
        source = self.write("a.c", "#include <assert.h>\n#include <stdio.h>\n"
                            "int main(void) { for (int i = 0; i < 1000000; i++) putchar('.'); assert(0); }")
        self.assertEqual(kinds(self.check(source, verdict="bug")), ["assertion"])


class LongPaths(InFolder):
    """Each of these searches would go on for hours if it ignored its limit."""

    SUM = """#include <stdio.h>
        int main(void) { unsigned sum = 0; for (int c; (c = getchar()) != EOF;) if ((sum += c) == 77) sum++; }"""

    def test_time_bounds_a_countdown_past_zero(self) -> None:
        source = self.write("a.c", "#include <heddle.h>\n"
                            "int main(void) { for (int left = heddle_range(-5, 5); left != 0;) left--; }")
        self.assertIn("time", self.check(source, "--time", "1", verdict="inconclusive")["reasons"][0])

    def test_memory_bounds_a_running_sum(self) -> None:
        report = self.check(self.write("a.c", self.SUM), "--stdin", "30000", "--memory", "100M", "-j", "1",
                            verdict="inconclusive")
        self.assertIn("memory", report["reasons"][0])
