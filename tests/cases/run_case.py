#!/usr/bin/env python3
"""Check programs that state what heddle must say of them, each in one or more lines like

    // CASE: --strategy dpor -DN=3 => verified executions=6

Left of the arrow are options for `heddle check`; {file} is the program and {dir} its folder.
Right of it, all of these must hold:

    bug:KIND       there is such a finding, on a line that ends in `// BUG` if any does, and it replays
    verified       that is the verdict
    inconclusive   that is the verdict, and it has a reason
    clean          one of those two
    unproved       anything but `verified`: a finding, or `inconclusive` with a reason
    error          heddle refuses, with exit status 2 and a message
    NAME=N         that figure of `stats` or `coverage`; <= and >= work too
    reason:WORD    one of the reasons has that word in it
    assuming:WORD  one of the assumptions has that word in it

A line `// NEEDS: PACKAGE...` tells the reader which Debian packages the program needs. `./dev test` must install them.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A case must not fail because the machine is slow. So one that needs the search to get somewhere has
# all the time in the world, and one that holds whenever the search stops has little. `unproved` holds then
# too, but shows something only if a search that would end in `verified` has the time to do so.
AMPLE_SECONDS = 240
UNPROVED_SECONDS = 10
BRIEF_SECONDS = 2
REPLAYS = 3


class Unmet(Exception):
    """An expectation does not hold."""


@dataclass
class Case:
    program: Path
    options: list[str]
    expectations: list[str]

    def seconds(self) -> int:
        if not all(re.fullmatch(r"clean|inconclusive|unproved|\w+<=\d+", each) for each in self.expectations):
            return AMPLE_SECONDS
        return UNPROVED_SECONDS if "unproved" in self.expectations else BRIEF_SECONDS

    def arguments(self) -> list[str]:
        defaults = {"--time": str(self.seconds()), "-j": "1"}
        words = [word for flag, value in defaults.items() if flag not in self.options for word in (flag, value)]
        for option in self.options:
            words.append(option.replace("{file}", str(self.program)).replace("{dir}", str(self.program.parent)))
        return words

    def marked_lines(self) -> set[int]:
        lines = self.program.read_bytes().split(b"\n")
        return {number for number, line in enumerate(lines, 1) if line.rstrip().endswith(b"// BUG")}


def cases_in(path: Path) -> Iterator[Case]:
    for program in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if program.suffix in (".c", ".cc", ".cpp", ".java"):
            text = program.read_text(errors="replace")
            for options, expectations in re.findall(r"^\s*// CASE:(.*)=>(.*)$", text, re.MULTILINE):
                yield Case(program.resolve(), shlex.split(options), expectations.split())


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Unmet(complaint)


class Trial:
    """One run of `heddle check` on one case."""

    def __init__(self, heddle: Path, case: Case, out: Path) -> None:
        self.heddle, self.case, self.out = heddle, case, out
        self.done = self.call("check", str(case.program), "--out", str(out), *case.arguments())

    def call(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(self.heddle), *words], stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace", timeout=2 * AMPLE_SECONDS)

    def judge(self) -> None:
        status = self.done.returncode
        require(self.case.expectations, "the case expects nothing")
        if self.case.expectations == ["error"]:
            require(status == 2 and self.done.stderr.strip(), f"exit status {status}, and not 2 with a message")
            return
        require(status in (0, 1), f"exit status {status}")
        report = json.loads((self.out / "report.json").read_text())
        require(status == (report["verdict"] == "bug"), f"exit status {status} with {report['verdict']}")
        for expectation in self.case.expectations:
            self.judge_one(expectation, report)

    def judge_one(self, expectation: str, report: dict[str, Any]) -> None:
        if figure := re.fullmatch(r"(\w+)([<>]?)=(\d+)", expectation):
            value, bound = (report["stats"] | report["coverage"]).get(figure[1]), int(figure[3])
            require(value is not None, f"there is no figure {figure[1]}")
            holds = {"": value == bound, "<": value <= bound, ">": value >= bound}[figure[2]]
            require(holds, f"{figure[1]} is {value}")
        elif expectation.startswith("bug:"):
            self.judge_finding(expectation.removeprefix("bug:"), report["findings"])
        elif expectation.startswith("reason:"):
            word = expectation.removeprefix("reason:")
            require(any(word in reason for reason in report["reasons"]), f"no reason mentions {word}")
        elif expectation.startswith("assuming:"):
            word = expectation.removeprefix("assuming:")
            require(any(word in each for each in report["assumptions"]), f"no assumption mentions {word}")
        elif expectation == "unproved":
            require(report["verdict"] != "verified", "the verdict is verified")
            require(report["findings"] or report["reasons"], "there is neither a finding nor a reason")
        else:
            allowed = ("verified", "inconclusive") if expectation == "clean" else (expectation,)
            require(report["verdict"] in allowed and not report["findings"], f"the verdict is {report['verdict']}")
            require(bool(report["reasons"]) == (report["verdict"] == "inconclusive"), "verdict and reasons disagree")

    def judge_finding(self, kind: str, findings: list[dict[str, Any]]) -> None:
        findings = [finding for finding in findings if finding["kind"] == kind]
        require(findings, f"there is no {kind}")
        if marked := self.case.marked_lines():
            findings = [finding for finding in findings
                        if any(Path(at["file"]).name == self.case.program.name and at["line"] in marked
                               for at in finding["locations"])]
            require(findings, f"the {kind} is on no marked line")
        for _ in range(REPLAYS):
            replay = self.call("replay", str(self.out / findings[0]["witness"]))
            require(replay.returncode == 1, f"the witness does not replay: {replay.stdout}{replay.stderr}")


def passes(heddle: Path, case: Case) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(heddle, case, Path(scratch))
        try:
            trial.judge()
        except Unmet as unmet:
            print(f"FAIL {case.program} {shlex.join(case.options)} => {' '.join(case.expectations)}: {unmet}")
            print(trial.done.stdout + trial.done.stderr, flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("paths", type=Path, nargs="+", metavar="FILE-OR-FOLDER")
    arguments = parser.parse_args()
    results = [passes(arguments.heddle, case) for path in arguments.paths for case in cases_in(path)]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
