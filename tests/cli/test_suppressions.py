"""--suppressions and --baseline leave out what the user has accepted, and nothing else."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BUILD, PROGRAMS, InFolder, Json, kinds

RACING = """#include <assert.h>
#include <pthread.h>
int hits, misses;
void *work(void *unused) {
    hits++;
    /* more */
    return unused;
}
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    /* checks */
    return 0;
}
"""


class Suppressions(InFolder):
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "program"
        subprocess.run([BUILD / "bin/heddle-cc", PROGRAMS / "accepted.c", "-o", cls.program], check=True)

    def under(self, rules: str | bytes, scenario: str, *options: str, verdict: str) -> Json:
        self.write("rules", rules)
        return self.check(self.program, "--suppressions", "rules", *options, "--", scenario, verdict=verdict)

    def test_a_pattern_matches_any_frame_or_the_variable(self) -> None:
        for rule in ("race:count_call", "race:^co*ll$", "race:^work$", "race:accepted.c", "race:^calls$"):
            with self.subTest(rule):
                report = self.under(rule, "race", verdict="verified")
                self.assertEqual({(each["kind"], each["by"]) for each in report["suppressed"]}, {("data-race", rule)})
                self.assertTrue(any(rule in assumption for assumption in report["assumptions"]))
        for rule in ("race:^ount_call", "race:count_cal$", "race_top:^work$", "deadlock:work", "thread:work"):
            with self.subTest(rule):
                self.assertEqual(self.under(rule, "race", verdict="bug")["suppressed"], [])
        self.under("race_top:^set$", "race", verdict="verified")

    def test_reading_no_sanitize_adds_nothing_to_the_program(self) -> None:
        for level in ("-O0", "-O2"):
            self.run_command(BUILD / "bin/heddle-cc", level, "-c", PROGRAMS / "named.c", "-o", "named.o")
            self.assertNotIn("sanitizer", self.run_command("nm", "named.o").stdout)

    def test_a_suppressed_race_is_still_searched(self) -> None:
        self.assertEqual(kinds(self.under("race:count_call", "lost", verdict="bug")), ["assertion"])
        witness = self.out / self.report()["findings"][0]["witness"]
        self.assertEqual(json.loads(witness.read_text())["settings"]["suppressions"], ["race:count_call"])
        self.assertIn("happened again", self.heddle("replay", witness, status=1).stdout)

    def test_no_other_finding_is_hidden(self) -> None:
        # The same line, by another way.
        report = self.under("race:count_call", "two", verdict="bug")
        self.assertEqual([finding["memory"] for finding in report["findings"]], ["balance"])
        self.assertEqual(kinds(self.under("race:count_call", "covered", verdict="bug")), ["data-race"])
        self.assertEqual(kinds(self.under("race:*", "freed", verdict="bug")), ["use-after-free"])
        self.assertEqual(kinds(self.under("deadlock:*", "asleep", verdict="bug")), ["deadlock"])

    def test_cycles_of_locks_and_misuses_of_a_mutex(self) -> None:
        report = self.under("deadlock:lock_both", "cycle", verdict="verified")
        self.assertEqual([each["kind"] for each in report["suppressed"]], ["deadlock"])
        self.under("race:*\nmutex:*\ndeadlock:count_call", "cycle", verdict="bug")
        self.assertEqual(self.under("mutex:work", "misuse", verdict="verified")["suppressed"][0]["kind"], "sync-misuse")

    def test_files_as_people_save_them(self) -> None:
        text = "# Known.\n\n  race:other \t\n\trace: count_call"
        for contents in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r")):
            self.under(contents, "race", verdict="verified")
        self.under("", "race", verdict="bug")
        for bad, saying in (("#\r\nrace count_call", "line 2, 'race count_call', does not start with race:"),
                            ("race:", "has no pattern"), ("race:a".encode("utf-16"), "not text in UTF-8")):
            self.refuses("check", self.program, "--suppressions", self.write("rules", bad), saying=saying)
        self.refuses("check", self.program, "--suppressions", "missing", saying="missing")

    def test_saved_searches_and_shards_record_them(self) -> None:
        self.under("race:count_call", "race", "--max-runs", "1", verdict="inconclusive")
        self.write("other", "race:work")
        self.refuses("check", self.program, "--resume", "--suppressions", "other", "--", "race", saying="options have")
        self.assertTrue(self.check(self.program, "--resume", "--", "race", verdict="verified")["suppressed"])
        for out, shard, rules in (("a", "1/2", "rules"), ("b", "2/2", "rules"), ("c", "2/2", "other")):
            self.heddle("check", self.program, "--shard", shard, "--out", out, "--suppressions", rules, "--", "race",
                        status=0)
        self.refuses("merge", "a", "c", saying="different options")
        self.assertIn("by race:count_call", self.heddle("merge", "a", "b", status=0).stdout)

    @unittest.skipUnless((BUILD / "lib/heddle/heddle-runner.jar").exists(), "built without Java")
    def test_java(self) -> None:
        self.write("rules", "race:Named$Account.set\nrace:^isOpen$\ndeadlock:Named.main")
        report = self.check(PROGRAMS / "Named.java", "--suppressions", "rules", verdict="bug")
        self.assertRegex(" ".join(finding["memory"] for finding in report["findings"]), r"\Aint\(\S+\)\[2\]\Z")
        self.assertEqual(len(report["suppressed"]), 3)


class Baseline(InFolder):
    def accept(self, source: str) -> None:
        self.check(self.write("count.c", source), "--keep-going", verdict="bug")
        shutil.copy(self.out / "report.json", self.folder / "known.json")

    def known(self, source: str, *options: str, status: int) -> list[tuple[str, bool]]:
        self.heddle("check", self.write("count.c", source), "--baseline", "known.json", *options, status=status)
        return sorted((finding["kind"], finding["known"]) for finding in self.report()["findings"])

    def test_it_matches_after_lines_have_moved(self) -> None:
        self.accept(RACING)
        moved = "// A new comment.\n\n" + RACING.replace("    hits++;", "\n\thits ++ ;").replace("\n", "\r\n")
        self.assertEqual(self.known(moved, "--require-verified", status=0), [("data-race", True)])
        self.assertEqual(self.report()["verdict"], "bug")
        self.assertNotIn("<failure", (self.out / "junit.xml").read_text())
        results = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["baselineState"] for result in results], ["unchanged"])
        self.known(moved, "--require-verified", "--max-runs", "1", status=1)
        # The saved search has the baseline.
        self.assertIn("1 known finding", self.heddle("check", self.folder / "count.c", "--resume", status=0).stdout)

    def test_another_race_is_new_even_on_the_old_line(self) -> None:
        self.accept(RACING)
        self.assertEqual(self.known(RACING.replace("hits++", "misses++"), status=1), [("data-race", False)])
        self.assertIn("this search did not meet 1 finding of the baseline", self.report()["notes"])
        self.assertIn(("data-race", False), self.known(RACING.replace("/* more */", "hits++;"), status=1))

    def test_a_known_failure_does_not_end_the_search(self) -> None:
        failing = RACING.replace("/* checks */", "assert(hits != 2);")
        self.accept(failing)
        self.assertEqual(self.known(failing.replace("!= 2);", "!= 2);\nassert(hits != 1);"), status=1),
                         [("assertion", False), ("assertion", True), ("data-race", True)])

    def test_files_as_people_save_them(self) -> None:
        self.accept(RACING)
        text = (self.folder / "known.json").read_text()
        self.write("known.json", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(self.known(RACING, status=0), [("data-race", True)])
        # A report of release 0.1.0 matches by its lines.
        self.write("known.json", text.replace('"fingerprint"', '"other"'))
        self.assertEqual(self.known(RACING, status=0), [("data-race", True)])
        for bad, saying in ((text[:200], "cut off"), ("", "empty"), ("[]", "some other kind"), ("race:x", "not JSON"),
                            (text.replace('"kind"', '"sort"'), "a member is missing"), ("[" * 100, "nested"),
                            (text.encode("utf-16"), "UTF-8")):
            self.refuses("check", "count.c", "--baseline", self.write("bad.json", bad), saying=saying)
