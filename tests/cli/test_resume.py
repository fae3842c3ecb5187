"""--resume."""

import contextlib
import os
import random
import shutil
import signal
import time

from long_search import DPOR, EXECUTIONS, LongSearch, complaint_of
from support import PROGRAMS, ROOT, kinds

SAMPLES = ROOT / "tests/engine/samples"


class Resume(LongSearch):
    def test_twenty_kills(self) -> None:
        words = (self.build("-DNESTED", seconds=8), *DPOR, "--resume")
        moments = random.Random(9)
        for kill in range(20):
            process = self.start("check", *words, "-j", moments.choice("123"), "--time", "10m")
            # Every other kill comes while heddle is still starting, or soon after.
            if kill % 2 == 0:
                self.wait_for_progress(process)
            time.sleep(moments.uniform(0, 0.15))
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
        # The limit is on the runs in all, so this only tells how far the search has come.
        saved = self.check(*words, "--max-runs", "1", verdict="inconclusive")["stats"]["runs"]
        self.assertTrue(10 <= saved < EXECUTIONS, saved)
        self.assert_exact(self.check(*words, verdict="verified"))

    def test_after_a_limit_and_ctrl_c(self) -> None:
        words = (self.build(seconds=2.5), *DPOR, "--resume", "-j", "2")
        self.check(*words, "--max-runs", "100", verdict="inconclusive")
        self.assertIn("--time", self.check(*words, "--time", "0.2", verdict="inconclusive")["reasons"][0])
        process = self.start("check", *words)
        self.wait_for_progress(process)
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(), 0)
        self.assertEqual(self.report()["reasons"], ["the search was interrupted"])
        for _ in range(2):
            self.assert_exact(self.check(*words, verdict="verified"))

    def test_the_other_complete_strategies(self) -> None:
        program = self.build()
        for strategy in ("auto", "flip"):
            self.check(program, "--strategy", strategy, "--max-runs", "1500", verdict="inconclusive")
            stats = self.check(program, "--strategy", strategy, "--resume", verdict="verified")["stats"]
            self.assertEqual(stats["exhaustive_executions"], EXECUTIONS)

    def test_options_that_are_not_given_come_from_the_saved_search(self) -> None:
        program = self.build()
        self.check(program, *DPOR, "--seed", "7", "--depth", "50", "--without", "cores", "--spurious", "1",
                   "--max-runs", "10", verdict="inconclusive")
        self.refuses("check", program, "--resume", "--seed", "0", saying="the options have changed")
        report = self.check(program, "--resume", "--max-runs", "20", verdict="inconclusive")
        self.assertEqual((report["strategy"], report["stats"]["runs"]), ("dpor", 20))
        self.assertIn("at most 1 spurious wake-up in a run", report["assumptions"])

    def test_a_finding_outlives_a_kill(self) -> None:
        words = (PROGRAMS / "endless_search.c", "--resume")
        process = self.start("check", *words, "--time", "10m")
        self.wait_until(lambda: b"witnesses/data-race-1.json" in self.saved_state(), "the race is saved")
        process.kill()
        process.wait()
        report = self.check(*words, "--max-runs", "1", verdict="bug")
        self.assertEqual(kinds(report), ["data-race"])
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)


class AfterAnUpgrade(LongSearch):
    """Other installations of heddle saved the samples; saved_search.c tells how."""

    WORDS = ("saved_search.c", *DPOR, "-j", "1", "--seed", "7", "--depth", "50", "--stdin", "2",
             "--ignore", "data-race")

    def place_sample(self, version: int) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        self.copy(SAMPLES / "saved_search.c")
        self.write("heddle-out/search.state", (SAMPLES / f"search-{version}.state").read_bytes())
        self.write("heddle-out/.heddle/written", "search.state\n")

    def test_results_are_kept_and_the_search_starts_again(self) -> None:
        self.copy(SAMPLES / "saved_search.c")
        whole = self.check(*self.WORDS, verdict="bug")
        for version in (1, 2):
            with self.subTest(version):
                self.place_sample(version)
                kept = self.check(*self.WORDS, "--resume", "--max-runs", "1", verdict="bug")
                self.assertEqual((kinds(kept), kept["stats"]["runs"]), (["leak"], 40))
                self.assertEqual(kept["coverage"]["branches_covered"], whole["coverage"]["branches_covered"])
                self.assertIn("the search started again", kept["notes"][0])
                done = self.check(*self.WORDS, "--resume", verdict="bug")
                self.assertEqual((kinds(done), done["reasons"]), (["leak"], []))
                self.assertEqual(done["assumptions"], whole["assumptions"])
                self.assertEqual(done["stats"]["runs"], 40 + whole["stats"]["runs"])
                self.assertEqual(done["stats"]["exhaustive_executions"], whole["stats"]["exhaustive_executions"])

    def test_changes_are_still_refused(self) -> None:
        for version in (1, 2):
            with self.subTest(version):
                self.place_sample(version)
                self.refuses("check", *self.WORDS, "--resume", "--spurious", "1", saying="the options have changed")
                self.refuses("check", *self.WORDS, "--resume", "-DOTHER", saying="the program has changed")
                self.write("saved_search.c", (SAMPLES / "saved_search.c").read_text().replace("i < 5", "i < 4"))
                self.refuses("check", *self.WORDS, "--resume", saying="the program has changed")

    def test_a_changed_header_without_code_is_no_upgrade(self) -> None:
        self.write("a.c", '#include "a.h"\nint main(void) { return STATUS; }')
        self.write("a.h", "#define STATUS 0")
        self.check("a.c", verdict="verified")
        self.write("a.h", "#define STATUS 1")
        self.refuses("check", "a.c", "--resume", saying="the program has changed")


class NothingIsLost(LongSearch):
    def test_changes_are_refused(self) -> None:
        words = (self.build(), *DPOR, "--resume")
        self.check(*words, "--max-runs", "100", verdict="inconclusive")
        state, report = self.saved_state(), self.report()
        for change in (("--depth", "3"), ("--strategy", "flip"), ("--shard", "1/2"), ("--", "argument")):
            self.refuses("check", *words, *change, saying="the options have changed")
        self.build("-DLATE_BUG")
        self.refuses("check", *words, saying="the program has changed")
        self.assertEqual((self.saved_state(), self.report()), (state, report))
        for damaged in (state[:-1], state[:200] + b"?!" + state[202:], b""):
            self.write("heddle-out/search.state", damaged)
            self.refuses("check", *words, saying="search.state: it is damaged")
            self.assertEqual(self.saved_state(), damaged)

    def test_a_full_disk(self) -> None:
        words = (self.build(seconds=1), *DPOR, "--resume")
        process = self.start("check", *words, "--time", "10m")
        self.wait_for_progress(process)
        # Each file is written under this name first.
        draft = self.out / f".heddle/workshop/{process.pid}/draft"
        while not draft.is_symlink():
            with contextlib.suppress(FileExistsError):
                draft.symlink_to("/dev/full")
        self.assertIn("search.state: No space left on device", complaint_of(process))
        self.assert_exact(self.check(*words, verdict="verified"))
