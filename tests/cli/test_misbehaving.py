"""Nothing that a program does takes heddle down, and stopping heddle leaves nothing behind."""

import os
import signal
import subprocess

from support import HEDDLE, PROGRAMS, InFolder, kinds, processes_mentioning


class MisbehavingProgram(InFolder):
    def finds(self, kind: str, source: str) -> None:
        report = self.check(self.write("a.c", source), verdict="bug")
        self.assertEqual(kinds(report), [kind])
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

    def test_crashes(self) -> None:
        self.finds("crash", "#include <signal.h>\nint main(void) { raise(SIGSEGV); }")

    def test_overflows_its_stack(self) -> None:
        self.finds("crash", "volatile int n; int f(int i) { return n + f(i + 1) / (i | 1) + n; }\n"
                            "int main(void) { return f(0); }")

    def test_loops_in_one_state(self) -> None:
        self.finds("hang", "int main(void) { for (;;); }")

    def test_counts_for_ever(self) -> None:
        self.write("a.c", "unsigned long n; int main(void) { for (;;) n++; }")
        report = self.check("a.c", "--max-steps", "100", verdict="inconclusive")
        self.assertIn("--max-steps", " ".join(report["reasons"]))

    def test_loops_where_heddle_cannot_see(self) -> None:
        library = self.write("spin.c", "void spin(void) { for (;;); }")
        self.run_command("gcc", "-shared", "-fPIC", library, "-o", "libspin.so")
        self.write("a.c", "void spin(void); int main(void) { spin(); }")
        self.assertIn("time", self.check("a.c", "libspin.so", "--time", "0.3", verdict="inconclusive")["reasons"][0])

    def test_scribbles_over_its_memory(self) -> None:
        library = self.write("scribble.c", "void scribble(volatile char *p) { for (;;) *p++ = 0x5a; }")
        self.run_command("gcc", "-shared", "-fPIC", library, "-o", "libscribble.so")
        for memory in ("global", "&local", "malloc(8)"):
            with self.subTest(memory):
                self.write("a.c", "#include <stdlib.h>\nvoid scribble(char *); char global[8];\n"
                                  f"int main(void) {{ char local; scribble({memory}); }}")
                done = self.heddle("check", "a.c", "libscribble.so", "--time", "5m", status=None)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertNotEqual(self.report()["verdict"], "verified")


class Stopping(InFolder):
    def start_search(self) -> subprocess.Popen[str]:
        self.copy(PROGRAMS / "endless_search.c")
        process = self.start("check", self.folder / "endless_search.c", "--time", "1h")
        self.wait_until(lambda: list(self.out.glob("witnesses/*")), "the race is on disk")
        return process

    def assert_nothing_is_left(self) -> None:
        self.wait_until(lambda: not processes_mentioning(str(self.folder)), "all processes have gone")

    def test_ctrl_c_leaves_a_report(self) -> None:
        process = self.start_search()
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(), 1)
        self.assertEqual(kinds(self.report()), ["data-race"])
        self.assertEqual(self.report()["reasons"][0], "the search was interrupted")
        self.assert_nothing_is_left()

    def test_kill_leaves_the_findings(self) -> None:
        self.start_search().kill()
        self.assert_nothing_is_left()
        self.heddle("replay", self.out / "witnesses/data-race-1.json", status=1)

    def test_a_second_heddle_is_turned_away(self) -> None:
        self.start_search()
        self.refuses("check", "endless_search.c", saying="another heddle")
        self.assertTrue((self.out / "witnesses/data-race-1.json").exists())

    def test_bounds_are_reasons(self) -> None:
        words = (PROGRAMS / "endless_search.c", "--ignore", "data-race")
        report = self.check(*words, "--max-runs", "25", verdict="inconclusive")
        self.assertEqual(report["stats"]["runs"], 25)
        self.assertIn("--max-runs", report["reasons"][0])
        done = self.heddle("check", *words, "--time", "0.1", "--require-verified", "--quiet", status=1)
        self.assertIn("--time", done.stdout)
        self.assertIn('type="inconclusive"', (self.out / "junit.xml").read_text())


class StrictContainer(InFolder):
    def test_findings_replay_and_the_report_has_a_note(self) -> None:
        self.run_command("gcc", PROGRAMS / "confined.c", "-o", "confined")
        self.run_command("./confined", HEDDLE, "check", PROGRAMS / "lost_update.c", "--time", "5m", status=1)
        report = self.report()
        self.assertEqual(kinds(report), ["data-race", "assertion"])
        self.assertRegex(" ".join(report["notes"]), "randomis.*system calls|system calls.*randomis")
        for finding in report["findings"]:
            self.run_command("./confined", HEDDLE, "replay", self.out / finding["witness"], status=1)
