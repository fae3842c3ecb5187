"""Witnesses are small, replay, and outlive their program."""

import json
import shutil

from support import ADD_ALL, HEDDLE, PROGRAMS, ROOT, InFolder, inputs, kinds

FIXED = ADD_ALL.read_text().replace("    pthread_mutex_unlock(&mutex);\n\n    pthread_mutex_lock(&mutex);\n", "")


class Replaying(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.copy(ADD_ALL)
        self.witness = self.out / self.check("add_all.c", verdict="bug")["findings"][0]["witness"]

    def test_without_the_source(self) -> None:
        (self.folder / "add_all.c").unlink()
        moved = self.out.rename(self.folder / "moved") / self.witness.relative_to(self.out)
        self.assertIn("happened again", self.heddle("replay", moved, status=1).stdout)

    def test_without_the_executable(self) -> None:
        shutil.rmtree(self.out / "program")
        self.assertIn("extra = 6", self.heddle("replay", self.witness, status=1).stdout)
        (self.folder / "add_all.c").unlink()
        self.refuses("replay", self.witness, saying="is gone")

    def test_with_an_executable_that_no_longer_starts(self) -> None:
        witness = json.loads(self.witness.read_text())
        hash_of_no_bytes = "fnv1a64:cbf29ce484222325"
        witness["program"] |= {"path": str(self.write("empty", "")), "hash": hash_of_no_bytes}
        self.witness.write_text(json.dumps(witness))
        self.assertIn("happened again", self.heddle("replay", self.witness, status=1).stdout)

    def test_of_a_release_with_other_steps(self) -> None:
        witness = json.loads(self.witness.read_text())
        moves = witness["schedule"]
        thread, _, first_site = next(move for move in moves if move[0] != 0)
        unused_site = next(site for site in range(1, 100) if all(move[2] != site for move in moves))
        without_a_step = [move for move in moves if move[2] != first_site]
        with_another_step = [*moves[:-1], [thread, 0, unused_site], moves[-1]]
        for schedule in (without_a_step, with_another_step):
            self.witness.write_text(json.dumps(witness | {"schedule": schedule}))
            self.assertIn("happened again", self.heddle("replay", self.witness, status=1).stdout)

    def test_after_an_edit_that_keeps_the_bug(self) -> None:
        self.write("add_all.c", "int unrelated(int x) { return x ? 1 : 2; }\n" + ADD_ALL.read_text())
        self.assertIn("add_all.c:21", self.heddle("replay", self.witness, status=1).stdout)

    def test_after_a_fix(self) -> None:
        self.write("add_all.c", ADD_ALL.read_text().replace("needed > capacity", "count + extra > capacity"))
        self.assertIn("no finding", self.heddle("replay", self.witness, status=0).stdout)
        self.write("add_all.c", FIXED)
        self.refuses("replay", self.witness, saying="no longer fits")

    def test_as_a_regression_test(self) -> None:
        self.copy(self.witness)
        self.write("add_all.c", "int unrelated(int x) { return x ? 1 : 2; }\n" + ADD_ALL.read_text())
        self.assertEqual(self.check("add_all.c", "--witness", self.witness.name, verdict="bug")["stats"]["runs"], 1)
        self.write("add_all.c", FIXED)
        self.check("add_all.c", "--witness", self.witness.name, verdict="verified")

    def test_with_the_trace(self) -> None:
        plain = self.heddle("replay", self.witness, status=1).stdout
        traced = self.heddle("replay", self.witness, "--trace", status=1).stdout
        self.assertTrue(traced.endswith(plain), traced)
        trace = traced.removesuffix(plain)
        for words in ("failed", "unlock", "assertion", "add_all.c:20"):
            self.assertIn(words, trace)

    def test_in_gdb(self) -> None:
        commands = ("continue", "continue", "print capacity", "print extra", "kill", "quit")
        words = [word for command in commands for word in ("--ex", command)]
        text = self.heddle("replay", self.witness, "--gdb", "--break", "add_all.c:14", *words, status=1).stdout
        self.assertEqual(text.count("Breakpoint 1, add_all"), 2, text)
        self.assertRegex(text, r"stopped at a finding.\n#\d+ .* in add_all \(.*add_all.c:20\n")
        self.assertIn("$1 = 20\n$2 = 6\n", text)


class Portability(InFolder):
    def test_from_another_folder(self) -> None:
        self.write("setting.txt", "7")
        self.write("a.c", "#include <assert.h>\n#include <stdio.h>\n"
                          'int main(void) { FILE *f = fopen("setting.txt", "r"); assert(!f || getc(f) != 55); }')
        witness = self.check("a.c", verdict="bug")["findings"][0]["witness"]
        self.run_command(HEDDLE, "replay", witness, cwd=self.out, status=1)

    def test_a_witness_of_format_1_still_replays(self) -> None:
        self.copy(ADD_ALL)
        self.heddle("replay", ROOT / "tests/engine/samples/witness-1.json", status=1)


class Shrinking(InFolder):
    def test_smallest_inputs_and_fewest_switches(self) -> None:
        for seed in "123":
            with self.subTest(seed):
                report = self.check(PROGRAMS / "noisy.c", "--strategy", "sample", "--seed", seed, verdict="bug")
                finding = report["findings"][0]
                self.assertEqual(inputs(finding), {"low": "-1001", "high": "70000", "unused": "0"})
                threads = [move[0] for move in json.loads((self.out / finding["witness"]).read_text())["schedule"]]
                self.assertEqual(sum(a != b for a, b in zip(threads, threads[1:])), 2, threads)

    def test_findings_are_told_apart_by_line(self) -> None:
        self.write("a.c", "#include <assert.h>\n#include <heddle.h>\nint main(void) {\n int x = heddle_range(0, 9);\n"
                          " if (x % 2) x += 100;\n assert(x % 100 < 6);\n assert(x != 2);\n return 1 / x; }")
        report = self.check("a.c", "--keep-going", verdict="bug")
        self.assertEqual(sorted(kinds(report)), ["assertion", "assertion", "division-by-zero"])
        self.assertEqual(sorted(inputs(finding)["x"] for finding in report["findings"]), ["0", "2", "6"])
        self.assertEqual(kinds(self.check("a.c", "--ignore", "assertion", verdict="bug")), ["division-by-zero"])
