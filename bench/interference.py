#!/usr/bin/env python3
"""Measure what each optimisation of `--strategy interference` saves.

    bench/interference.py [--time SECONDS] [-- ARGUMENTS OF HEDDLE CHECK]

With no arguments it uses programs of the tests. It prints a Markdown table.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests/cases/interference"
PROGRAMS = [
    [str(CASES / "relay.c"), "-DN=8"],
    [str(CASES / "bluetooth_driver.c"), "-DFIXED"],
    [str(CASES / "add_all.c"), "-DFIXED"],
]
OPTIMISATIONS = ["cores", "deduplication", "priority"]
VARIANTS: list[list[str]] = [[], *([name] for name in OPTIMISATIONS), OPTIMISATIONS]


def measure(program: list[str], without: list[str], seconds: str) -> str:
    with tempfile.TemporaryDirectory() as out:
        command = [str(ROOT / "build/bin/heddle"), "check", *program, "--strategy", "interference", "-j", "1",
                   "--ignore", "data-race", "--time", seconds, "--out", out]
        for name in without:
            command += ["--without", name]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        report = json.loads((Path(out) / "report.json").read_text())
    stats = report["stats"]
    timed_out = any("ran out of time" in reason for reason in report["reasons"])
    ending = "time" if timed_out else "bug" if report["findings"] else "finished"
    name = " ".join([Path(program[0]).name, *program[1:]])
    cells = [name, ", ".join(without) or "nothing", ending, stats["k"], stats["scenarios"], stats["runs"]]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--time", default="10", help="search time for each row")
    parser.add_argument("program", nargs="*", help="a source file, then its options")
    arguments = parser.parse_args()
    print("| program | without | end | k | scenarios | runs |")
    print("| --- | --- | --- | --: | --: | --: |")
    for program in [arguments.program] if arguments.program else PROGRAMS:
        for without in VARIANTS:
            print(measure(program, without, arguments.time), flush=True)


if __name__ == "__main__":
    main()
