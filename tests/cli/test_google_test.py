"""A GoogleTest test is `verified` only if heddle saw it pass."""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from support import BUILD, PROGRAMS, InFolder, Json, kinds

VERDICTS = {"Verified": "verified", "Bug": "bug", "Skipped": "inconclusive", "Inconclusive": "inconclusive"}
TEST_COUNT = 17


def names(report: Json) -> list[str]:
    return [test["name"] for test in report["tests"]]


class GoogleTest(InFolder):
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "tests"
        subprocess.run([BUILD / "bin/heddle-c++", PROGRAMS / "google_tests.cpp", "-lgmock", "-lgtest", "-o",
                        cls.program], check=True)

    def test_each_test_has_its_verdict(self) -> None:
        report = self.check(self.program, verdict="bug")
        self.assertEqual(len(report["tests"]), TEST_COUNT)
        for test in report["tests"]:
            self.assertEqual(test["verdict"], VERDICTS[test["name"].split(".")[0]], test)
        self.assertEqual(set(kinds(report)), {"test-failure"})
        self.assertIn("disabled tests are left out: Bug.DISABLED_Broken", report["notes"])
        self.assertTrue(report["reasons"] and report["assumptions"])

        suite = ElementTree.parse(self.out / "junit.xml").getroot()[0]
        self.assertEqual(suite.get("skipped"), "3")
        for case in suite:
            self.assertEqual(case.find("skipped") is not None, case.get("classname") == "Skipped")

    def test_checkpoints_keep_the_progress_of_a_test(self) -> None:
        report = self.check(self.program, "--strategy", "egt", "--gtest_filter=Verified.*:Skipped.*",
                            verdict="inconclusive")
        for test in report["tests"]:
            self.assertEqual(test["verdict"], VERDICTS[test["name"].split(".")[0]], test)

    def test_the_environment_hides_no_test(self) -> None:
        steering = {"GTEST_TOTAL_SHARDS": "2", "GTEST_SHARD_INDEX": "1", "GTEST_REPEAT": "0", "GTEST_FILTER": "None.*",
                    "GTEST_THROW_ON_FAILURE": "1", "GTEST_OUTPUT": f"xml:{self.folder}/results.xml"}
        with mock.patch.dict(os.environ, steering):
            self.check(self.program, "--gtest_filter=Verified.Plain", verdict="verified")
            report = self.check(self.program, verdict="bug")
            self.assertEqual(len(report["tests"]), TEST_COUNT)
            self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

    def test_a_test_that_never_runs_is_inconclusive(self) -> None:
        with mock.patch.dict(os.environ, {"RUN_NO_TEST": "1"}):
            report = self.check(self.program, "--gtest_filter=Verified.Plain", verdict="inconclusive")
        self.assertIn("did not run the test", report["reasons"][0])

    def test_disabled_tests_run_on_request(self) -> None:
        report = self.check(self.program, "--gtest_filter=*Broken", "--", "--gtest_also_run_disabled_tests",
                            verdict="bug")
        self.assertEqual(names(report), ["Bug.DISABLED_Broken"])

    def test_without_heddle_the_program_is_an_ordinary_test(self) -> None:
        self.run_command(self.program, "--gtest_filter=Verified.*:Inconclusive.Death")
        self.run_command(self.program, "--gtest_filter=Bug.MockNeverCalled", status=1)
