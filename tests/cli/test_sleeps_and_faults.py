"""`--sleeps` and `--faults`, as options, reports and witnesses show them."""

import json
from xml.etree import ElementTree

from support import ADD_ALL, BUILD, PROGRAMS, ROOT, InFolder, Json

SLEEPER = ROOT / "examples/sleep_for_worker.c"
REGISTER = ROOT / "examples/register_format.c"
ORDER = ("--sleeps", "order")
RACE = ("--sleeps", "race")


class Recorded(InFolder):
    def settings(self) -> Json:
        settings: Json = json.loads((self.out / self.report()["findings"][0]["witness"]).read_text())["settings"]
        return settings


class Sleeps(Recorded):
    def test_each_format_says_which_delay_is_needed(self) -> None:
        terminal = self.heddle("check", SLEEPER, status=1).stdout
        delay = self.report()["findings"][0]["delay"]
        self.assertEqual((delay["thread"], delay["seconds"], delay["line"]), (1, 0.1, 20))
        junit = ElementTree.parse(self.out / "junit.xml").findtext("testsuite/testcase/failure", "")
        replayed = self.heddle("replay", self.out / "witnesses/assertion-1.json", status=1).stdout
        files = [(self.out / name).read_text() for name in ("report.sarif", "report.html")]
        for text in (terminal, junit, replayed, delay["text"], *files):
            self.assertIn("thread 1 to be held up for 100 ms", text)
            self.assertIn("--sleeps order", text)

    def test_a_finding_that_needs_no_delay_has_no_note(self) -> None:
        program = ROOT / "tests/cases/time/ordered_sleeps.c"
        terminal = self.heddle("check", program, "-DRUN=ties_run_side_by_side", status=1).stdout
        self.assertNotIn("held up", terminal)

    def test_only_a_program_that_sleeps_has_the_assumption(self) -> None:
        self.assertNotIn("--sleeps", " ".join(self.check(ADD_ALL, *ORDER, verdict="bug")["assumptions"]))

    def test_a_resumed_search_keeps_its_mode(self) -> None:
        program = (ROOT / "tests/cases/time/ordered_sleeps.c", "-DRUN=spin_lets_time_pass")
        self.check(*program, *ORDER, "--max-runs", "1", verdict="inconclusive")
        self.refuses("check", *program, "--resume", *RACE, saying="the options have changed")
        self.assertIn("--sleeps order", " ".join(self.check(*program, "--resume", verdict="verified")["assumptions"]))

    def test_a_framework_has_order_and_no_faults_of_its_own(self) -> None:
        self.run_command(BUILD / "bin/heddle-c++", PROGRAMS / "sleeping_test.cpp", "-lgtest", "-lgtest_main",
                         "-o", "tests")
        self.check("tests", verdict="verified")
        self.check("tests", *RACE, verdict="bug")
        self.check("tests", "--faults", "1", "--fault", "allocation", verdict="verified")


class Faults(Recorded):
    def test_a_fault_is_a_step_and_replays(self) -> None:
        terminal = self.heddle("check", REGISTER, "--faults", "2", "--fault", "allocation", status=1).stdout
        replayed = self.heddle("replay", self.out / "witnesses/deadlock-1.json", status=1).stdout
        for text in (terminal, replayed):
            self.assertEqual(text.count("fault: allocation fails"), 1, text)
        self.assertEqual((self.settings()["faults"], self.settings()["fault_kinds"]), (2, ["allocation"]))
        self.assertIn("at most 2 faults in a run (allocation)", self.report()["assumptions"])

    def test_shrinking_leaves_only_the_faults_that_matter(self) -> None:
        program = ROOT / "tests/cases/faults/each_set_of_faults_once.c"
        for seed in "12":
            terminal = self.heddle("check", program, "--faults", "6", "--fault", "allocation", "--strategy", "sample",
                                   "--seed", seed, status=1).stdout
            self.assertEqual(terminal.count("fault: "), 3, terminal)

    def test_a_resumed_search_keeps_its_faults(self) -> None:
        self.check(REGISTER, "--faults", "1", "--max-runs", "1", verdict="inconclusive")
        for words in (("--faults", "2"), ("--fault", "io")):
            self.refuses("check", REGISTER, "--resume", *words, saying="the options have changed")
        self.check(REGISTER, "--resume", verdict="bug")

    def test_shards_must_agree(self) -> None:
        self.run_command(BUILD / "bin/heddle-cc", REGISTER, "-o", "program")
        self.heddle("check", "program", "--shard", "1/2", "--out", "first", "--faults", "1", status=None)
        for words in ((), ("--faults", "1", *ORDER)):
            self.heddle("check", "program", "--shard", "2/2", "--out", "second", *words, status=None)
            self.refuses("merge", "first", "second", saying="different options")

    def test_wrong_use(self) -> None:
        self.refuses("check", REGISTER, "--fault", "io", saying="--fault needs --faults")
        self.refuses("check", REGISTER, "--faults", "1", "--fault", "disk", saying="one of allocation, reuse")
        self.refuses("check", REGISTER, "--sleeps", "never", saying="one of race, order")
