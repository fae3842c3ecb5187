"""Generated tests cover what heddle says that it covered, as measured by gcc and gcov."""

import json
import re
from pathlib import Path

from support import ADD_ALL, PROGRAMS, InFolder


class GeneratedTests(InFolder):
    def assert_gcov_agrees(self, source: str, compiler: str, *options: str) -> dict[str, int]:
        self.copy(PROGRAMS / source)
        self.heddle("check", source, "--time", "5m", *options, status=0)
        report = self.report()
        test = self.out / report["generated_tests"][0]
        command = re.findall(r"In this folder: \S+ (.*) && ./a.out", test.read_text())[0]
        self.run_command("bash", "-c", f"{compiler} --coverage -Wall -Werror {command} && ./a.out", cwd=test.parent)
        counts = test.parent.glob("*.gcda")
        data = json.loads(self.run_command("gcov", "-b", "--json-format", "--stdout", *counts).stdout)
        lines = next(file["lines"] for file in data["files"] if file["file"].endswith(source))
        missed = [line["line_number"] for line in lines for branch in line["branches"] if branch["count"] == 0]
        self.assertEqual(sorted(missed), [at["line"] for at in report["coverage"]["uncovered"]])
        self.assertEqual(sum(len(line["branches"]) for line in lines), report["coverage"]["branches"])
        coverage: dict[str, int] = report["coverage"]
        return coverage

    def build_and_run_generated_test(self) -> Path:
        test: Path = self.out / self.report()["generated_tests"][0]
        command = re.findall(r"In this folder: \S+ (.*) && ./a.out", test.read_text())[0]
        self.run_command("bash", "-c", f"g++ -Wall -Werror {command} && ./a.out", cwd=test.parent)
        return test.parent

    def test_c(self) -> None:
        coverage = self.assert_gcov_agrees("shapes.c", "gcc", "--entry", "classify", "--array", "weights=3")
        self.assertEqual((coverage["branches_covered"], coverage["branches"]), (21, 22))

    def test_cxx(self) -> None:
        coverage = self.assert_gcov_agrees("shapes.cpp", "g++", "--entry", "charge")
        self.assertEqual((coverage["branches_covered"], coverage["branches"]), (6, 6))

    def test_parameters_of_an_empty_class_are_passed(self) -> None:
        self.write("tag.cpp", "struct Tag {};\nint is_five(Tag, int x, Tag last) { return x == 5 ? 1 : 0; }\n")
        self.heddle("check", "tag.cpp", "--entry", "is_five", status=0)
        self.build_and_run_generated_test()

    def test_objects_are_spelled_and_changes_are_checked(self) -> None:
        self.copy(PROGRAMS / "stock.cpp")
        self.heddle("check", "stock.cpp", "--entry", "Stock::sell", "--length", "1", status=0)
        folder = self.build_and_run_generated_test()
        # With this variable, the function leaves another count in its object and returns the same.
        failed = self.run_command("env", "MISCOUNT=1", "./a.out", cwd=folder, status=1)
        self.assertIn("not so: self.sold_ == 1", failed.stdout)

    def test_threads_get_witnesses(self) -> None:
        self.write("a.c", ADD_ALL.read_text().replace("assert(capacity >= count + extra);", ""))
        report = self.check("a.c", verdict="verified")
        self.assertIn(len(report["generated_tests"]), (1, 2))
        for test in report["generated_tests"]:
            self.heddle("replay", self.out / test, status=0)
