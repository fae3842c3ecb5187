"""doctest, Catch2 and Boost.Test: each test gets its verdict, and each failure its line and its message."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

from support import BUILD, PROGRAMS, InFolder, Json

SOURCE = PROGRAMS / "framework_tests.cpp"
VERDICTS = {"verified": "verified", "bug": "bug", "skipped": "inconclusive"}


def names(report: Json) -> list[str]:
    return [test["name"] for test in report["tests"]]


class Hidden:
    """So that unittest does not run the base class."""

    class Framework(InFolder):
        options: list[str]
        test_count: int
        message: str
        program: Path

        @classmethod
        def setUpClass(cls) -> None:
            cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "tests"
            subprocess.run([BUILD / "bin/heddle-c++", SOURCE, *cls.options, "-o", cls.program], check=True)

        def test_each_test_has_its_verdict(self) -> None:
            report = self.check(self.program, "-j", "1", verdict="bug")
            self.assertGreaterEqual(len(report["tests"]), self.test_count)
            tests = {test["name"]: test for test in report["tests"]}
            for name, test in tests.items():
                self.assertEqual(test["verdict"], VERDICTS[re.split("[_,]", name)[0]], test)
            self.assertIn("disabled tests are left out: disabled", report["notes"])
            self.assertIn("each runs by itself", str(report["assumptions"]))
            # The checks of two threads would be steps, or would race, if heddle saw the framework's own work.
            self.assertEqual(tests["verified_checks_in_threads"]["runs"], tests["verified_expected_exception"]["runs"])

            lines = SOURCE.read_text().splitlines()
            messages = {}
            for finding in report["findings"]:
                self.assertEqual(finding["kind"], "test-failure", finding)
                self.assertRegex(lines[finding["locations"][0]["line"] - 1], f"// {finding['test']}$")
                messages[finding["test"]] = finding["message"]
            self.assertEqual(messages["bug_lost_update"], self.message)
            self.assertIn("out of 3 seats", messages["bug_message"])
            self.assertIn("no room", messages["bug_exception"])
            self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

        def test_a_filter_picks_tests(self) -> None:
            report = self.check(self.program, "--filter", "*_input", "--filter=-bug*", verdict="verified")
            self.assertEqual(names(report), ["verified_input"])
            self.refuses("check", self.program, "--filter", "misspelt", saying="--filter matches no test")

        def test_without_heddle_the_program_is_an_ordinary_test(self) -> None:
            self.assertNotIn("heddle", self.run_command(self.program, self.select("verified_counter")).stdout)
            self.assertNotEqual(self.run_command(self.program, self.select("bug_message"), status=None).returncode, 0)

        def test_a_test_that_is_not_selected_proves_nothing(self) -> None:
            report = self.check(self.program, "--", self.select("misspelt"), verdict="inconclusive")
            self.assertIn("did not run the test", report["reasons"][0])
            self.check(self.program, "--", self.select("verified_counter,verified_input"), verdict="verified")

        def select(self, test: str) -> str:
            raise NotImplementedError


class Doctest(Hidden.Framework):
    options = ["-DUSE_DOCTEST"]
    test_count = 19
    message = "CHECK( count == 2 ) failed\n  values: CHECK( 1 == 2 )"

    def select(self, test: str) -> str:
        return f"--test-case={test}"


class Catch2(Hidden.Framework):
    has_release_2 = Path("/usr/include/catch2/catch.hpp").exists()
    options = ["-DUSE_CATCH2", *(["-lCatch2WithMain"] if has_release_2 else ["-lCatch2Main", "-lCatch2"])]
    test_count = 18
    message = "CHECK( count == 2 ) failed\n  with expansion: 1 == 2"

    def select(self, test: str) -> str:
        return test

    def test_each_alternative_has_a_search_of_its_own(self) -> None:
        report = self.check(self.program, "--", "verified_counter,bug_message", verdict="bug")
        self.assertEqual([test["verdict"] for test in report["tests"]], ["verified", "bug"])


class BoostTest(Hidden.Framework):
    options = ["-lboost_unit_test_framework"]
    test_count = 17
    message = "check count == 2 has failed [1 != 2]"

    def select(self, test: str) -> str:
        return f"--run_test={test}"

    def test_the_environment_hides_no_test(self) -> None:
        with mock.patch.dict(os.environ, {"BOOST_TEST_RUN_FILTERS": "verified_input", "BOOST_TEST_LOG_FORMAT": "XML"}):
            report = self.check(self.program, "--filter", "bug_lost_update", verdict="bug")
        self.assertEqual(report["findings"][0]["message"], self.message)

    def test_workers_take_different_tests_and_end_with_a_table(self) -> None:
        alone = self.check(self.program, "-j", "1", "--filter", "*_c*", verdict="bug")
        shown = self.heddle("check", self.program, "-j", "3", "--time", "5m", "--filter", "*_c*", status=1).stdout
        tests = self.report()["tests"]
        self.assertEqual([test["verdict"] for test in tests], [test["verdict"] for test in alone["tests"]])
        self.assertRegex(shown, r"\ntest +verdict +runs +time\n")
        for test in tests:
            self.assertRegex(shown, rf"\n{test['name']} +{test['verdict']} +{test['runs']} +{test['seconds']:.2f} s\n")

    def test_runs_that_later_tests_leave_go_to_an_earlier_one(self) -> None:
        picked = ("-j", "1", "--filter", "verified_warning", "--filter", "verified_s*")
        needed = [test["runs"] for test in self.check(self.program, *picked, verdict="verified")["tests"]]
        enough = sum(needed) + len(needed)
        self.assertGreater(needed[0], enough // len(needed))
        self.check(self.program, *picked, "--max-runs", str(enough), verdict="verified")
