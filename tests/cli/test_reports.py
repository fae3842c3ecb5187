"""What a check leaves for people and for other tools."""

import json
import os
import pty
import subprocess
from typing import Any
from xml.etree import ElementTree

from support import ADD_ALL, HEDDLE, PROGRAMS, ROOT, InFolder

HOSTILE = "</script><img src=x onerror=alert(1)>]]>&amp;"


class Reports(InFolder):
    def test_report_json_keeps_the_members_of_format_1(self) -> None:
        def assert_has_shape(value: Any, sample: Any, path: str) -> None:
            self.assertIs(type(value), type(sample), path)
            if isinstance(sample, dict):
                for key in sample:
                    assert_has_shape(value.get(key), sample[key], f"{path}.{key}")
            elif isinstance(sample, list) and sample:
                assert_has_shape(value[0], sample[0], f"{path}[0]")

        sample = json.loads((ROOT / "tests/engine/samples/report-1.json").read_text())
        assert_has_shape(self.check(ADD_ALL, verdict="bug"), sample, "report")

    def test_text_stays_text_in_every_format(self) -> None:
        self.write("a <b>&.c", f'#include <assert.h>\n#include <stdio.h>\n'
                               f'int main(void) {{ puts("{HOSTILE}\\033[2J\\377"); assert(!"{HOSTILE}"); }}\n')
        terminal = self.heddle("check", "a <b>&.c", status=1).stdout
        output = HOSTILE + "\\x1b[2Jÿ"
        self.assertIn(output, terminal)
        self.assertEqual(self.report()["findings"][0]["message"], f'!"{HOSTILE}"')

        failure = ElementTree.parse(self.out / "junit.xml").findall("testsuite/testcase/failure")[0]
        self.assertEqual(failure.attrib, {"type": "assertion", "message": f'!"{HOSTILE}"'})
        self.assertIn(output, failure.text or "")

        result = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"][0]
        self.assertEqual(result["locations"][0]["physicalLocation"],
                         {"artifactLocation": {"uri": "a%20%3Cb%3E%26.c"}, "region": {"startLine": 3}})

    def test_sarif_has_a_flow_for_each_thread(self) -> None:
        self.check(ADD_ALL, verdict="bug")
        log = json.loads((self.out / "report.sarif").read_text())
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual([rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]], ["assertion"])
        flows = log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"]
        self.assertEqual([flow["id"] for flow in flows], ["main", "thread 1", "thread 2"])
        steps = {step["executionOrder"]: step for flow in flows for step in flow["locations"]}
        last = steps[max(steps)]
        self.assertEqual(last["importance"], "essential")
        self.assertEqual(last["location"]["physicalLocation"]["region"], {"startLine": 20})

    def test_heap_inputs_are_listed(self) -> None:
        terminal = self.heddle("check", ROOT / "examples/sorted_list.c", "--entry", "skip_repeat", status=1).stdout
        self.assertIn("  list = cell_1\n  cell_1: struct cell { value = 0, next = cell_2 }\n", terminal)

    def test_coverage(self) -> None:
        self.write("a.c", "#include <heddle.h>\nint main(void) {\n  int x = heddle_range(0, 9);\n  if (x > 4) x--;\n"
                          "  if (x > 20)\n    x = 0;\n  return 0;\n}\n")
        self.assertIn("a.c:5", self.heddle("check", "a.c", status=0).stdout.split("never taken")[1])
        coverage = self.report()["coverage"]
        self.assertEqual((coverage["branches"], coverage["branches_covered"]), (4, 3))
        self.assertEqual([(at["line"], at["side"]) for at in coverage["uncovered"]], [(5, 0)])
        self.assertIn("DA:6,0\n", (self.out / "coverage.info").read_text())
        summary = self.run_command("genhtml", "--branch-coverage", self.out / "coverage.info", "-o", "html").stdout
        self.assertIn("3 of 4 branches", summary)

    def on_terminal(self, **environment: str) -> str:
        """What a search shows on a terminal, until it is stopped at its first progress line."""
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
        ours, theirs = pty.openpty()
        with subprocess.Popen([HEDDLE, "check", PROGRAMS / "endless_search.c", "--time", "1h"], cwd=self.folder,
                              stdout=theirs, stderr=theirs, env=environment) as process:
            os.close(theirs)
            shown = b""
            with open(ours, "rb", buffering=0) as terminal:
                while b"left" not in shown or b"Replay it" not in shown:
                    shown += terminal.read(4096)
                process.kill()
        return shown.decode(errors="replace")

    def test_progress_and_colour_on_a_terminal(self) -> None:
        shown = self.on_terminal()
        self.assertRegex(shown, r"\r[\d,]+ runs?, \d+/s, \d+/\d+ branches.*, \d+:\d\d left")
        self.assertIn("\033[1;31mdata-race", shown)
        self.assertNotRegex(self.on_terminal(NO_COLOR="1"), "\033\\[[\\d;]*m")

    def test_quiet(self) -> None:
        done = self.heddle("check", "-q", self.write("a.c", "int main(void) { return 0; }"), status=0)
        self.assertEqual(done.stdout + done.stderr, "")
