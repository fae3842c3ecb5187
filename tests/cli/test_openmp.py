"""OpenMP programs that heddle's compilers build, and heddle's OpenMP runtime beside LLVM's."""

import os

from support import BUILD, HEDDLE, ROOT, InFolder, kinds

CONSTRUCTS = ROOT / "tests/cases/openmp/constructs.cpp"
PARTS = 16


class OpenMp(InFolder):
    def test_both_runtimes_pass_the_same_program_natively(self) -> None:
        for compiler in ("clang++-19", BUILD / "bin/heddle-c++"):
            self.run_command(compiler, "-fopenmp", "-DTEAM=3", "-DPART=atoi(arguments[1])", CONSTRUCTS, "-o", "native")
            for part in range(PARTS):
                with self.subTest(compiler=compiler, part=part):
                    self.run_command("./native", str(part))

    def test_a_program_and_its_library_share_a_team(self) -> None:
        self.write("count.c", """#include <omp.h>
            int counts[2];
            void count(int shift) { counts[omp_get_thread_num() >> shift]++; }""")
        self.write("main.c", """#include <stdlib.h>
            void count(int shift);
            int main(int words, char** word) {
              _Pragma("omp parallel") count(atoi(word[1]));
            }""")
        compiler = BUILD / "bin/heddle-cc"
        self.run_command(compiler, "-fopenmp", "-shared", "-fPIC", "count.c", "-o", self.folder / "libcount.so")
        self.run_command(compiler, "-fopenmp", "-c", "main.c")
        self.run_command(compiler, "main.o", self.folder / "libcount.so", "-lomp", "-o", "main")
        self.check("main", "--", "0", verdict="verified")
        self.assertEqual(kinds(self.check("main", "--", "1", verdict="bug")), ["data-race"])

    def test_the_environment_sets_the_size_of_a_team(self) -> None:
        self.write("main.c", '#include <assert.h>\n#include <omp.h>\n'
                             'int main(void) { _Pragma("omp parallel") assert(omp_get_num_threads() == 5); }')
        self.run_command(HEDDLE, "check", "-fopenmp", "main.c", env={**os.environ, "OMP_NUM_THREADS": "5"})
        self.assertIn("an OpenMP team has 5 threads", " ".join(self.report()["assumptions"]))

    def test_a_witness_replays_with_the_variables_of_its_check(self) -> None:
        self.write("main.c", '#include <assert.h>\n#include <omp.h>\n'
                             'int main(void) { assert(omp_get_max_threads() != 3 || omp_get_dynamic()); }')
        self.run_command(HEDDLE, "check", "-fopenmp", "main.c", status=1, env={**os.environ, "OMP_NUM_THREADS": "3"})
        witness = self.out / self.report()["findings"][0]["witness"]
        self.run_command(HEDDLE, "replay", witness, status=1, env={**os.environ, "OMP_DYNAMIC": "true"})

    def test_a_merged_witness_has_the_variables_of_its_shard(self) -> None:
        self.write("main.c", '#include <assert.h>\n#include <omp.h>\n'
                             'int main(void) { assert(omp_get_max_threads() != 3); }')
        self.run_command(HEDDLE, "check", "-fopenmp", "main.c", "--shard", "1/1", "--out", "shard", status=1,
                         env={**os.environ, "OMP_NUM_THREADS": "3"})
        self.run_command(HEDDLE, "merge", "shard", status=1)
        self.run_command(HEDDLE, "replay", self.out / self.report()["findings"][0]["witness"], status=1)
