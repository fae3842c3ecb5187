"""Benchmarks of programs that use descriptors, files and child processes."""

import contextlib
import os
import subprocess
import time
from dataclasses import astuple, dataclass
from pathlib import Path

from measuring import CLANG, HEDDLE, ROOT, Command, family_of, instrument, measure, stats_in

EVENT_LOOP = ROOT / "tests/cases/descriptors/event_loop_runs_every_task.c"


def event_loop(scratch: Path) -> None:
    """One run of an epoll loop inside the search, against starting the native program."""
    measure([CLANG, "-O2", "-pthread", "-I", ROOT / "include", EVENT_LOOP, "-o", scratch / "native"], 1)
    measure([HEDDLE.with_name("heddle-cc"), "-O2", EVENT_LOOP, "-o", scratch / "instrumented"], 1)
    native = measure([scratch / "native"], 200).cpu
    check: Command = [HEDDLE, "check", scratch / "instrumented", "--strategy", "sample", "-j", "1", "--time", "10m",
                      "--out", scratch / "out"]
    first_run = measure([*check, "--max-runs", "1"], 5).cpu
    all_runs = measure([*check, "--max-runs", "20000"], 5).cpu
    each = (all_runs - first_run) / (stats_in(scratch / "out")["runs"] - 1)
    print(f"{EVENT_LOOP.name}: native {native * 1e6:.0f} us, a run {each * 1e6:.1f} us, 1/{native / each:.1f} of that")


@dataclass
class Holdings:
    processes: int = 0
    # Of the process that has most.
    descriptors: int = 0
    mappings: int = 0
    files: int = 0

    def at_least(self, other: "Holdings") -> "Holdings":
        return Holdings(*(max(pair) for pair in zip(astuple(self), astuple(other))))


def holdings_of(process: int, temporary: Path) -> Holdings:
    family = family_of(process)
    return Holdings(processes=len(family),
                    descriptors=max(len(os.listdir(f"/proc/{each}/fd")) for each in family),
                    mappings=max(Path(f"/proc/{each}/maps").read_text().count("\n") for each in family),
                    files=sum(1 for _ in temporary.rglob("*")))


def most_held(program: Path, runs: int, pause: float) -> Holdings:
    temporary = program.parent / "temporary"
    temporary.mkdir(exist_ok=True)
    out = program.parent / "out"
    command: Command = [HEDDLE, "check", program, "--strategy", "sample", "-j", "1", "--time", "1h",
                        "--max-runs", str(runs), "--out", out]
    search = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "TMPDIR": str(temporary)})
    most = Holdings()
    while search.poll() is None:
        # A child may end while it is being looked at.
        with contextlib.suppress(OSError):
            most = most.at_least(holdings_of(search.pid, temporary))
        time.sleep(pause)
    if stats_in(out)["runs"] != runs:
        raise RuntimeError(f"the search did not make {runs} runs")
    return most


def holdings(scratch: Path) -> None:
    """The most that a search holds during 100 runs that leave things open, and during 100,000."""
    program = instrument(scratch, "holdings.c", 0)
    short = Holdings()
    for _ in range(10):
        short = short.at_least(most_held(program, 100, pause=0))
    print(f"100 runs: {short}", flush=True)
    print(f"100,000 runs: {most_held(program, 100_000, pause=0.2)}")
