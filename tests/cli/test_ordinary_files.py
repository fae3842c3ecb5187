"""Files come through archives and from other systems, and their names and contents can hold anything."""

import json
import re
import shutil
import unittest
from pathlib import Path

from support import BUILD, HEDDLE, InFolder

FAILING = "#include <assert.h>\n#include <heddle.h>\nint main(void) { assert(heddle_range(0, 9) != 7); }\n"
USES_LIBRARY = "#include <assert.h>\nint answer(void);\nint main(void) { assert(answer() != 42); }\n"
FINDER_NOTE = b"\0\5\x16\7" + bytes(78)


class OnAnotherMachine(InFolder):
    """The first machine, with its own installation of heddle, is a folder that is gone at the replay."""

    def setUp(self) -> None:
        super().setUp()
        self.machine = self.folder / "machine"
        for part in ("bin/heddle", "bin/heddle-cc", "include/heddle.h", "lib/heddle/heddle-pass.so",
                     "lib/heddle/libheddle-rt.so", "lib/heddle/libheddle-models.a"):
            (self.machine / part).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(BUILD / part, self.machine / part)
        self.write("machine/a.c", USES_LIBRARY)
        self.write("machine/answer.c", "int answer(void) { return 42; }")

    def there(self, *words: str | Path, status: int = 0) -> None:
        self.run_command(*words, cwd=self.machine, status=status)

    def assert_replays_here(self) -> None:
        # As many archivers do, zipfile restores no permissions.
        archive = shutil.make_archive(str(self.folder / "artifact"), "zip", self.machine / "heddle-out")
        shutil.rmtree(self.machine)
        shutil.unpack_archive(archive, self.out)
        report = self.report()
        done = self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)
        self.assertIn("happened again", done.stdout)

    def test_from_sources_with_a_library_that_has_no_soname(self) -> None:
        self.there("cc", "-shared", "-fPIC", "answer.c", "-o", "libanswer.so")
        self.there("bin/heddle", "check", "a.c", "libanswer.so", status=1)
        self.assert_replays_here()

    def test_a_prebuilt_executable_with_its_library(self) -> None:
        self.there("bin/heddle-cc", "-shared", "-fPIC", "answer.c", "-o", "libanswer.so")
        self.there("bin/heddle-cc", "a.c", "-L.", "-lanswer", "-Wl,-rpath,$ORIGIN", "-o", "test")
        self.there("bin/heddle", "check", "test", status=1)
        self.assert_replays_here()

    def test_merged_shards_of_a_prebuilt_executable(self) -> None:
        self.there("bin/heddle-cc", "a.c", "answer.c", "-o", "test")
        self.there("bin/heddle", "check", "test", "--shard", "1/1", "--out", "shard", status=1)
        self.there("bin/heddle", "merge", "shard", status=1)
        self.assert_replays_here()

    @unittest.skipUnless((BUILD / "lib/heddle/heddle-runner.jar").exists(), "heddle was built without Java")
    def test_a_java_program_with_its_class_path(self) -> None:
        self.write("machine/B.java", "public class B { public static int b() { return 1; } }")
        self.write("machine/C.java", "package p; public class C { public static int c() { return 1; } }")
        self.write("machine/resources/a.txt", "no class")
        self.write("machine/A.java", "class A { public static void main(String[] a) { assert B.b() != p.C.c(); } }")
        self.there("javac", "-d", "my classes", "B.java", "C.java")
        shutil.make_archive(str(self.machine / "libs/b"), "zip", self.machine / "my classes", "B.class")
        (self.machine / "libs/b.zip").rename(self.machine / "libs/b.jar")
        for name in ("my classes/B.class", "B.java", "C.java"):
            (self.machine / name).unlink()
        self.there(HEDDLE, "check", "A.java", "-j", "1", "--class-path", "my classes/:resources:libs/*", status=1)
        self.assert_replays_here()

    def test_a_fixed_executable_comes_before_the_kept_one(self) -> None:
        self.there("bin/heddle-cc", "a.c", "answer.c", "-o", "test")
        self.there("bin/heddle", "check", "test", status=1)
        self.write("machine/answer.c", "int answer(void) { return 0; }")
        self.there("bin/heddle-cc", "a.c", "answer.c", "-o", "test")
        self.there(HEDDLE, "replay", "heddle-out/witnesses/assertion-1.json", status=0)


class Names(InFolder):
    def test_suffixes_in_any_case(self) -> None:
        self.write("A.Cpp", 'extern "C" int b(), c(), d();\nint main() { return b() + c() + d(); }')
        self.write("B.C", 'extern "C" int b() { return 0; }')
        self.write("C.I", "int c(void) { int class = 0; return class; }")
        self.run_command("cc", "-c", self.write("d.c", "int d(void) { return 0; }"), "-o", "D.O")
        self.heddle("check", "A.Cpp", "B.C", "C.I", "D.O", status=0)
        self.check(self.write("BUG.CPP", FAILING), verdict="bug")

    def test_a_task_in_upper_case(self) -> None:
        self.write("a.c", FAILING)
        task = "format_version: '2.0'\ninput_files: a.c\nproperties:\n  - property_file: unreach-call.prp\n"
        self.check(self.write("TASK.YML", task), verdict="bug")

    def test_a_folder_of_witnesses_from_other_systems(self) -> None:
        witness = self.out / self.check(self.write("a.c", FAILING), verdict="bug")["findings"][0]["witness"]
        self.write("kept/BUG.JSON", witness.read_bytes())
        self.write("kept/._BUG.JSON", FINDER_NOTE)
        self.check("a.c", "--witness", "kept", "--max-runs", "1", verdict="bug")


class TextStaysText(InFolder):
    def test_options_in_the_command_of_a_generated_test(self) -> None:
        self.write("sign.c", '#include <string.h>\n_Static_assert(sizeof SOURCES == 10, "");\n'
                             "int sign(int x) { if (x < 0) return -1; return 1; }\n")
        report = self.check("sign.c", "--entry", "sign", '-DSOURCES="src/*/*.c"', "-Ia\nb", verdict="verified")
        test = self.out / report["generated_tests"][0]
        command = re.findall(r"In this folder: cc (.*) && ./a.out", test.read_text())[0]
        self.run_command("bash", "-c", f"cc -Wall -Werror {command} && ./a.out", cwd=test.parent)

    def test_a_file_that_cannot_be_included_gets_witnesses(self) -> None:
        report = self.check(self.write('a"b.c', "int f(int x) { return x; }"), "--entry", "f", verdict="verified")
        self.assertEqual(report["generated_tests"], ["tests/test-1.json"])

    def test_a_line_break_in_a_name_in_coverage(self) -> None:
        self.check(self.write("a\nb.c", FAILING), verdict="bug")
        self.assertIn(f"SF:{self.folder}/a\\nb.c", (self.out / "coverage.info").read_text().splitlines())

    def test_omitted_output_is_counted(self) -> None:
        self.write("a.c", "#include <assert.h>\n#include <stdio.h>\nint main(void) {\n"
                          '  puts("");\n  for (int i = 1; i < LINES; i++) printf("line %d\\n", i);\n  assert(0);\n}')
        for lines in (30, 100_000):
            text = self.heddle("check", "a.c", f"-DLINES={lines}", status=1).stdout
            self.assertIn(f"... {lines - 10:,} earlier lines\n  line {lines - 10}\n", text)

    def sarif_result(self) -> dict[str, list[dict[str, str]]]:
        result: dict[str, list[dict[str, str]]]
        result = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"][0]
        return result

    def test_braces_in_sarif(self) -> None:
        self.check(self.write("a.c", "#include <assert.h>\nint main(void) { assert((int){0}); }"), verdict="bug")
        self.assertEqual(self.sarif_result()["message"], {"text": "(int){{0}}"})

    def test_locations_in_sarif(self) -> None:
        self.write("a.c", "#include <pthread.h>\n#include <semaphore.h>\nsem_t never[1001];\n"
                          "void *wait_for(void *it) { sem_wait(it); return 0; }\nint main(void) {\n  pthread_t t;\n"
                          "  for (int i = 0; i < 1001; i++) sem_init(never + i, 0, 0);\n"
                          "  for (int i = 0; i < 1001; i++) pthread_create(&t, 0, wait_for, never + i);\n"
                          "  pthread_join(t, 0);\n}")
        self.check("a.c", "--strategy", "sample", "-j", "1", verdict="bug")
        result = self.sarif_result()
        self.assertEqual(len(result["locations"]) + len(result["relatedLocations"]), 1000)
