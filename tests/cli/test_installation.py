"""An installed heddle works for a team with CMake and GoogleTest, and needs nothing of this checkout."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from support import BUILD, ROOT, Done, InFolder

NOBODY = 65534


class Installation(InFolder):
    def as_user(self, *words: str | Path, status: int = 0) -> Done:
        if os.geteuid() != 0:
            return self.run_command(*words, status=status)
        os.chown(self.folder, NOBODY, NOBODY)
        environment = {"PATH": os.defpath, "HOME": str(self.folder)}
        return self.run_command(*words, status=status, user=NOBODY, group=NOBODY, extra_groups=[], env=environment)

    def test_any_prefix(self) -> None:
        self.run_command("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "dépôt à outils")
        example = prefix / "share/doc/heddle/examples/add_all.c"
        self.assertIn("extra = 6", self.as_user(prefix / "bin/heddle", "check", example, status=1).stdout)
        libraries = self.run_command("ldd", *self.out.glob("program/*"), prefix / "bin/heddle").stdout
        self.assertIn(str(prefix / "lib/heddle/libheddle-rt.so"), libraries)
        self.assertNotIn(str(BUILD), libraries)

    def test_the_second_tree_has_the_toolchain_file_and_the_linker_flags(self) -> None:
        self.run_command("cmake", "--install", BUILD, "--prefix", "prefix")
        self.write("project/toolchain.cmake", "set(CMAKE_C_COMPILER clang-19)\nset(SEATS 3)\n")
        self.write("project/main.c", "extern char seats[];\nint main(void) { return seats == 0 || SEATS != 3; }\n")
        self.write("project/CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(seats C)
            enable_testing()
            find_package(heddle REQUIRED)
            add_executable(seats main.c)
            target_compile_definitions(seats PRIVATE SEATS=${SEATS})
            heddle_add_check(seats OPTIONS --require-verified)""")
        self.run_command("cmake", "-S", "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix",
                         "-DCMAKE_TOOLCHAIN_FILE=toolchain.cmake", "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--defsym=seats=_end")
        self.run_command("cmake", "--build", "build")
        self.run_command("ctest", "--test-dir", "build", "-L", "heddle", "--no-tests=error")

    def test_the_package_finds_the_bug_in_the_example_project(self) -> None:
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "package")
        package = next(self.folder.glob("package/heddle_*.deb"))
        depends = self.run_command("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("clang-19", "libz3", "libyaml-cpp", "libfmt"):
            self.assertIn(name, depends)
        has_java = (BUILD / "lib/heddle/heddle-runner.jar").exists()
        for name in ("libasm-java", "openjdk-17-jdk-headless") if has_java else ():
            self.assertIn(name, depends)
        self.run_command("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root/usr"
        self.assertTrue((prefix / "share/man/man1/heddle.1").exists())
        self.assertEqual((prefix / "lib/heddle/heddle-runner.jar").exists(), has_java)
        shutil.copytree(ROOT / "examples/bank", self.folder / "bank")

        configure = ("cmake", "-S", "bank", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("NDEBUG removes", self.as_user(*configure, "-DCMAKE_BUILD_TYPE=Release").stderr)
        self.assertEqual(self.as_user(*configure, "-DHEDDLE_BUILD_TYPE=Debug").stderr, "")
        self.as_user("cmake", "--build", "build", "--target", "heddle_programs")
        shown = self.as_user("ctest", "--test-dir", "build", "-L", "heddle", "--output-on-failure", status=8).stdout
        self.assertIn("test-failure in Account.IsNeverOverdrawn", shown)

        results = self.folder / "build/heddle/results/heddle.account_test"
        report = json.loads((results / "report.json").read_text())
        self.assertEqual([(test["name"], test["verdict"]) for test in report["tests"]],
                         [("Account.DepositsAddUp", "verified"), ("Account.IsNeverOverdrawn", "bug")])
        self.assertEqual(report["findings"][0]["locations"][0]["line"], 21)
        cases = ElementTree.parse(results / "junit.xml").findall("testsuite/testcase")
        self.assertEqual([(case.get("name"), len(case)) for case in cases],
                         [("DepositsAddUp", 0), ("IsNeverOverdrawn", 1)])
        self.as_user(prefix / "bin/heddle", "replay", results / report["findings"][0]["witness"], status=1)

        filtered = (prefix / "bin/heddle", "check", "build/heddle/programs/account_test", "--require-verified")
        self.assertNotIn("Overdrawn", self.as_user(*filtered, "--gtest_filter=*Deposits*").stdout)
        self.assertIn("no test", self.as_user(*filtered, "--gtest_filter=Nothing.*", status=2).stderr)
