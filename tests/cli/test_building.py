"""What `heddle check` takes as a program."""

from support import ADD_ALL, BUILD, InFolder, inputs, kinds

MAIN = """#include <assert.h>
#include <heddle.h>
int twice(int);
int main(void) { int x = heddle_range(0, 99); assert(twice(x) != LIMIT); }
"""
TWICE = "int twice(int x) { return 2 * x; }\n"


class Building(InFolder):
    def assert_finds_21(self, *words: str) -> None:
        self.assertEqual(inputs(self.check(*words, verdict="bug")["findings"][0]), {"x": "21"})

    def test_c_with_cxx_and_options(self) -> None:
        self.write("main.c", '#include "limit.h"\n' + MAIN)
        self.write("include/limit.h", "#define LIMIT (40 + MORE)\n")
        self.write("twice.cpp", 'consteval int two() { return 2; }\nextern "C" int twice(int x) { return two() * x; }')
        self.assert_finds_21("-I", "include", "main.c", "-D", "MORE=2", "twice.cpp",
                             "-std=c11", "-std=c++20", "-O0", "-Wall")

    def test_objects_libraries_and_executables(self) -> None:
        self.write("main.c", MAIN)
        self.write("lib/twice.c", TWICE)
        compiler = BUILD / "bin/heddle-cc"
        self.run_command(compiler, "-c", "-fPIC", "lib/twice.c")
        self.run_command("ar", "rc", "lib/libstatic.a", "twice.o")
        self.run_command(compiler, "-shared", "twice.o", "-o", "lib/libshared.so")
        for rest in ("twice.o", "lib/libstatic.a", "-Llib -lshared"):
            with self.subTest(rest):
                self.assert_finds_21("main.c", "-DLIMIT=42", *rest.split())
        self.run_command(compiler, "main.c", "twice.o", "-DLIMIT=42", "-o", "program")
        self.assert_finds_21("program")

    def test_position_dependent_code(self) -> None:
        self.write("main.c", """#include <assert.h>
#include <heddle.h>
#include <pthread.h>
static void *work(void *x) { assert((long)x != 21); return 0; }
int main(void) {
  long x = heddle_range(0, 99);
  pthread_t thread;
  pthread_create(&thread, 0, work, (void *)x);
  pthread_join(thread, 0);
}
""")
        self.run_command(BUILD / "bin/heddle-cc", "-fno-pie", "-no-pie", "main.c", "-o", "program")
        self.assert_finds_21("./program")

    def test_old_c(self) -> None:
        self.write("main.c", "#include <assert.h>\nint shared;\nmain() { char *p = 42; assert(helper(p) == shared); }")
        self.write("old.c", "int shared;\ninline helper(p) char *p; { if (!p) return; return shared = (long)p; }")
        self.check("main.c", "old.c", verdict="verified")

    def test_program_arguments(self) -> None:
        self.write("a.c", "#include <assert.h>\n#include <string.h>\n"
                          'int main(int n, char **words) { assert(n != 3 || strcmp(words[2], "-DX y")); }')
        witness = self.check("a.c", "--", "--out", "-DX y", verdict="bug")["findings"][0]["witness"]
        self.heddle("replay", self.out / witness, status=1)

    def test_files_as_people_save_them(self) -> None:
        name = "mes données/añadir todo.c"
        text = b"\xef\xbb\xbf" + ADD_ALL.read_bytes().replace(b"count + extra);", b"count + extra); // d\xe9j\xe0 vu")
        self.write(name, text.replace(b"\n", b"\r\n"))
        done = self.heddle("check", name, status=1)
        self.assertIn("assert(capacity >= count + extra); // déjà vu\n", done.stdout)
        finding = self.report()["findings"][0]
        self.assertEqual((finding["locations"][0]["file"], finding["locations"][0]["line"]), (name, 20))
        witness = self.out / finding["witness"]
        witness.write_bytes(b"\xef\xbb\xbf" + witness.read_bytes().replace(b"\n", b"\r\n"))
        self.heddle("replay", witness, status=1)


TASK = """format_version: '2.0'
input_files: 'task.i'
properties:
  - property_file: ../properties/termination.prp
  - property_file: ../properties/unreach-call.prp
    expected_verdict: true
  - property_file: ../properties/no-data-race.prp
    expected_verdict: false
options:
  language: C
  data_model: ILP32
"""
TASK_SOURCE = """#include <pthread.h>
extern void abort(void);
extern int __VERIFIER_nondet_int(void);
void reach_error(void) {}
int x;
void *set(void *arg) { x = 1; return arg; }
int main(void) {
  int n = __VERIFIER_nondet_int();
  if (n < 0) abort();
  pthread_t thread;
  pthread_create(&thread, 0, set, 0);
  if (x > 1 || n < LOWEST) reach_error();
}
"""


class SvCompTask(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("tâches/task.yml", b"\xef\xbb\xbf# d\xe9j\xe0 vu\r\n" + TASK.replace("\n", "\r\n").encode())
        self.write("tâches/task.i", "this would not compile")
        self.write("tâches/task.c", TASK_SOURCE)

    def test_the_first_property_that_can_be_checked(self) -> None:
        report = self.check("tâches/task.yml", "-DLOWEST=0", verdict="verified")
        self.assertIn("task.c stands for the 32-bit task.i", report["assumptions"])
        self.assertEqual(kinds(self.check("tâches/task.yml", "-DLOWEST=1", verdict="bug")), ["assertion"])

    def test_a_named_property(self) -> None:
        report = self.check("tâches/task.yml", "-DLOWEST=1", "--property", "no-data-race", verdict="bug")
        self.assertEqual(kinds(report), ["data-race"])

    def test_bad_tasks(self) -> None:
        self.refuses("check", "tâches/task.yml", "--property", "termination", saying="cannot check the property")
        self.refuses("check", "tâches/task.yml", "--property", "no-overflow", saying="only termination, unreach-call")
        for text, cause in {"": "format_version", "a: [": "line 1", "[" * 100_000: "nested", "#" * (2 << 20): "1 MiB",
                            TASK: "task.i: No such file", TASK.replace("'task.i'", "{a: b}"): "laid out"}.items():
            with self.subTest(cause):
                self.refuses("check", self.write("bad.yml", text), saying=cause)


class Streams(InFolder):
    def test_each_stream_is_an_input(self) -> None:
        for option, read in {"--stdin 3": "fread(text, 1, 3, stdin)", "--argument 3": "strcpy(text, words[1])",
                             "--file in.txt=3": 'fread(text, 1, 3, fopen("in.txt", "r"))'}.items():
            with self.subTest(option):
                self.write("a.c", "#include <assert.h>\n#include <stdio.h>\n#include <string.h>\nchar text[4];\n"
                                  f'int main(int n, char **words) {{ {read}; assert(strcmp(text, "hi!")); }}')
                finding = self.check("a.c", *option.split(), verdict="bug")["findings"][0]
                self.assertIn('"hi!"', inputs(finding).values())
                self.heddle("replay", self.out / finding["witness"], status=1)
