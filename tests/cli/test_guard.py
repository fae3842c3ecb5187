"""The guard against side effects. Each test aims only at files that it has made."""

import ctypes
import os
import re
import resource
import tempfile
import unittest
from pathlib import Path

from support import HEDDLE, PROGRAMS, InFolder, Json

HEADERS = "".join(f"#include <{name}.h>\n"
                  for name in "assert errno fcntl stdio stdlib sys/socket sys/stat unistd".split())


def landlock_version() -> int:
    create_ruleset, ask_for_version = 444, 1
    return int(ctypes.CDLL(None).syscall(create_ruleset, None, 0, ask_for_version))


class WithFiles(InFolder):
    def setUp(self) -> None:
        super().setUp()
        # Runs have no copy of /var/tmp.
        outside = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/var/tmp"))).resolve()
        self.precious = outside / "kept/precious"
        self.precious.parent.mkdir()
        self.precious.write_text("7")
        self.changed_at = self.precious.stat().st_ctime_ns

    def tearDown(self) -> None:
        self.assertEqual(self.precious.read_text(), "7")
        self.assertEqual(self.precious.stat().st_ctime_ns, self.changed_at)
        self.assertEqual(os.listdir(self.precious.parent), ["precious"])

    def source(self, name: str, text: str) -> str:
        self.write(name, f'{HEADERS}#define KEPT "{self.precious.parent}"\n{text}\n')
        return name

    def program(self, body: str) -> str:
        return self.source("main.c", f"int main(void) {{ {body} }}")

    def assert_refused(self, report: Json) -> None:
        self.assertIn("--allow-side-effects", str(report))


class Paths(WithFiles):
    def test_no_path_leads_out(self) -> None:
        for body in ('symlink(KEPT "/precious", "link"); fopen("link", "w");',
                     'symlink(KEPT "/new", "link"); symlink("link", "chain"); fopen("chain", "w");',
                     'symlink(KEPT, "link"); unlink("link/precious");',
                     'symlink(KEPT, "link"); mkdir("link/../kept/new/", 0700);',
                     'unlinkat(open(KEPT, O_RDONLY), "precious", 0);',
                     'chdir(KEPT); creat("new", 0600);',
                     'link(KEPT "/precious", "mine");',
                     'chmod(KEPT "/precious", 0);',
                     'futimens(open(KEPT "/precious", O_RDONLY), 0);',
                     'open(KEPT "/precious", O_RDONLY); creat("/proc/self/fd/3", 0600);',
                     'rename(KEPT "/precious", "mine");'):
            with self.subTest(body):
                self.assert_refused(self.check(self.program(body), verdict="inconclusive"))

    def test_paths_that_stay_inside(self) -> None:
        self.check(self.program("""
            assert(fopen("range-1..9.txt", "w"));
            assert(mkdir("a", 0700) == 0 && mkdir("b/", 0700) == 0 && fopen("a/../b/file", "w"));
            assert(rename("b/file", "a/file") == 0);
            assert(unlinkat(open("a", O_RDONLY), "file", 0) == 0);
            assert(symlink(KEPT "/precious", "link") == 0 && unlink("link") == 0);
            assert(fopen("missing/file", "w") == NULL && errno == ENOENT);
            assert(tmpfile());"""), verdict="verified")

    def test_program_may_remove_its_own_folder(self) -> None:
        self.write("tidy.cpp", """#include <cstdio>
            #include <filesystem>
            int main() {
              std::filesystem::create_directory("work");
              std::fclose(std::fopen("work/data", "w"));
              std::filesystem::remove_all("work");
            }""")
        self.assertNotIn("--allow-side-effects", self.heddle("check", "tidy.cpp", status=0).stdout)

    def test_locked_folder_is_cleared(self) -> None:
        as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
        self.run_command(*as_user, HEDDLE, "check", self.program('mkdir("private", 0);'))


class Constructors(WithFiles):
    def library(self, body: str) -> list[str]:
        source = self.source("library.c", f"int file; __attribute__((constructor)) void start(void) {{ {body} }}")
        self.run_command("gcc", "-shared", "-fPIC", source, "-o", "libearly.so")
        return [self.program("extern int file; return file < -1;"), "libearly.so"]

    def test_refusal_is_a_gap(self) -> None:
        for body in ('fopen(KEPT "/precious", "w");', 'unlink(KEPT "/precious");', 'chmod(KEPT "/precious", 0);',
                     "socket(AF_UNIX, SOCK_STREAM, 0);", "if (fork() == 0) _exit(0);"):
            with self.subTest(body):
                self.assert_refused(self.check(*self.library(body), verdict="inconclusive"))

    def test_library_that_gives_up_gets_a_message(self) -> None:
        self.refuses("check", *self.library('if (!fopen(KEPT "/precious", "w")) abort();'), saying=str(self.precious))

    def test_side_effects_can_be_allowed(self) -> None:
        self.check(*self.library('fopen("made", "w");'), "--allow-side-effects", verdict="verified")
        self.assertTrue((self.folder / "made").exists())

    def test_each_run_reads_an_open_file_from_the_same_place(self) -> None:
        words = self.library('file = open(KEPT "/precious", O_RDONLY); isatty(1);')
        self.source("main.c", """#include <heddle.h>
            extern int file;
            int main(void) { char byte; if (heddle_range(0, 1)) puts("other"); assert(read(file, &byte, 1) == 1); }""")
        self.check(*words, "-j", "1", verdict="verified")


class StrictContainer(WithFiles):
    def test_guard_stands_where_most_calls_cannot_be_trapped(self) -> None:
        self.run_command("gcc", PROGRAMS / "confined.c", "-o", "confined")
        self.run_command("./confined", HEDDLE, "check", self.program('fopen(KEPT "/precious", "w");'))
        self.assert_refused(self.report())

    @unittest.skipIf(landlock_version() < 2, "needs Landlock")
    def test_landlock_stands_where_no_call_can_be_trapped(self) -> None:
        self.run_command("gcc", "-DWITHOUT_SECCOMP", PROGRAMS / "confined.c", "-o", "confined")
        source = self.program('assert(!fopen(KEPT "/precious", "w") && errno == EACCES && fopen("mine", "w"));')
        self.run_command("./confined", HEDDLE, "check", source)
        self.assertEqual(self.report()["verdict"], "inconclusive")
        self.assertIn("system calls cannot be trapped", " ".join(self.report()["reasons"]))


class Limits(WithFiles):
    def check_with_file_size_limit(self, hard: int, status: int) -> str:
        def restrict() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100 << 20, hard))

        return self.run_command(HEDDLE, "check", self.program("assert(0);"), status=status, preexec_fn=restrict).stderr

    def test_hard_file_size_limit_gets_a_message(self) -> None:
        self.assertIn("ulimit -f", self.check_with_file_size_limit(100 << 20, status=2))

    def test_soft_file_size_limit_is_no_hindrance(self) -> None:
        self.check_with_file_size_limit(resource.getrlimit(resource.RLIMIT_FSIZE)[1], status=1)


class Output(WithFiles):
    def output_of(self, body: str) -> str:
        return self.heddle("check", self.program(body), status=1).stdout

    def test_streams_keep_their_order(self) -> None:
        text = self.output_of('printf("%d", 1); fprintf(stderr, "%d", 2); printf("%d", 3); assert(0);')
        self.assertRegex(text, r"\s123\n")

    def test_omitted_lines_are_counted(self) -> None:
        text = self.output_of('for (int i = 0; i < 200000; i++) printf("line %d\\n", i); assert(0);')
        claim = re.search(r"\.\.\. ([\d,]+) earlier lines\s+line (\d+)", text)
        assert claim, text
        self.assertEqual(claim[1].replace(",", ""), claim[2])

    def test_failure_after_much_output_is_confirmed(self) -> None:
        self.output_of("for (int i = 0; i < 10000000; i++) putchar('.'); assert(0);")
