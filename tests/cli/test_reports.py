"""What a check leaves for people and for other tools."""

import html
import json
import os
import pty
import re
import subprocess
from typing import Any
from xml.etree import ElementTree

from support import ADD_ALL, HEDDLE, PROGRAMS, ROOT, InFolder, Json

HOSTILE = "</script><img src=x onerror=alert(1)>]]>&amp;"

# Runs after the report's own script: presses keys, and writes down what the page then shows.
PROBE = """<script>
const seen = {status: [], source: [], drawn: []};
for (const key of KEYS) {
  dispatchEvent(new KeyboardEvent("keydown", {key}));
  seen.status.push(document.querySelector(".status").textContent);
  seen.source.push(document.querySelector(".pane .line.current, .pane .line.fails")?.textContent);
  seen.drawn.push(document.querySelectorAll(".step").length);
}
seen.objects = [...document.querySelectorAll(".object .name")].map((node) => node.textContent);
seen.weak = [...document.querySelectorAll(".weak p, .weak li")].map((node) => node.textContent);
seen.stale = document.querySelectorAll(".box.stale, .arrow.missed").length;
seen.images = document.images.length;
seen.output = document.querySelector(".output")?.textContent;
document.body.replaceChildren(JSON.stringify(seen));
</script>"""


class Reports(InFolder):
    def browse(self, *keys: str) -> Json:
        probe = PROBE.replace("KEYS", json.dumps(keys))
        page = self.write("probe.html", (self.out / "report.html").read_text() + probe)
        options = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                   "--disable-component-update", "--disable-sync", "--window-size=1400,2000",
                   f"--user-data-dir={self.folder / 'browser'}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        dom = self.run_command("chromium", *options, "--dump-dom", page.as_uri()).stdout
        seen: Json = json.loads(html.unescape(dom.split("<body>")[1].split("</body>")[0]))
        return seen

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

        seen = self.browse("End")
        self.assertEqual((seen["images"], seen["output"]), (0, output + "\n"))
        self.assertIn(HOSTILE, seen["source"][0])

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

    def test_the_page_steps_through_100_threads_and_100000_events(self) -> None:
        self.check(PROGRAMS / "long_run.c", "--max-steps", "200000", verdict="bug")
        seen = self.browse("Home", "ArrowDown", "End", "ArrowUp", "w")
        rows = [int(re.findall(r"[\d,]+", status)[0].replace(",", "")) for status in seen["status"]]
        self.assertEqual(rows[:2], [1, 2])
        self.assertGreater(rows[2], 100_000)
        self.assertIn("main · assertion", seen["status"][2])
        self.assertIn("assert(counter", seen["source"][2])
        self.assertIn("main · join thread 100", seen["status"][3])
        self.assertIn("thread 100 · update counter", seen["status"][4])
        self.assertLess(max(seen["drawn"]), 40)

    def test_the_page_explains_a_stale_read(self) -> None:
        self.check(ROOT / "examples/publish.c", verdict="bug")
        seen = self.browse("ArrowUp", "m")
        self.assertIn("main · read result = 0 (stale)", seen["status"][0])
        self.assertIn("thread 1 · write result = 42", seen["status"][1])
        self.assertEqual(seen["stale"], 2)
        self.assertEqual(seen["weak"][1], "saw the initial value")
        self.assertIn("publish.c:28 load: relaxed -> acquire", seen["weak"][-1])

    def test_heap_inputs_are_drawn(self) -> None:
        terminal = self.heddle("check", ROOT / "examples/sorted_list.c", "--entry", "skip_repeat", status=1).stdout
        self.assertIn("  list = cell_1\n  cell_1: struct cell { value = 0, next = cell_2 }\n", terminal)
        self.assertEqual(self.browse()["objects"], ["inputs", "cell_1: struct cell", "cell_2: struct cell"])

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
