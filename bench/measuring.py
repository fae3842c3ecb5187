"""What the benchmarks share: where things are, and how a command's time and memory are taken."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORKLOADS = ROOT / "bench/workloads"
HEDDLE = ROOT / "build/bin/heddle"
CLANG = "clang-19"
PR_SET_CHILD_SUBREAPER = 36

Command = list[str | Path]


@dataclass
class Cost:
    cpu: float
    wall: float


def median_of(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.cpu for cost in costs), statistics.median(cost.wall for cost in costs))


def run_to_end(command: Command, statuses: tuple[int, ...], timeout: float | None) -> None:
    """A command that is given up is ended with all its children, which `measure` would otherwise wait for."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, process_group=0) as process:
        try:
            errors = process.communicate(timeout=timeout)[1]
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, command, stderr=errors)


def measure(command: Command, tries: int, statuses: tuple[int, ...] = (0,), timeout: float | None = None) -> Cost:
    # The process that runs the tests can outlive its parent, and its time counts only for whoever reaps it.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def cpu_so_far() -> float:
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    costs = []
    for _ in range(tries):
        cpu, wall = cpu_so_far(), time.perf_counter()
        run_to_end(command, statuses, timeout)
        wall = time.perf_counter() - wall
        costs.append(Cost(cpu_so_far() - cpu, wall))
    return median_of(costs)


def measure_in_turn(commands: list[Command], tries: int) -> list[Cost]:
    """The commands take turns, in alternating order, so that a change in the machine's speed affects all alike."""
    costs: list[list[Cost]] = [[] for _ in commands]
    turns = list(zip(commands, costs))
    for _ in range(tries):
        for command, samples in turns:
            samples.append(measure(command, 1))
        turns.reverse()
    return [median_of(samples) for samples in costs]


def instrument(scratch: Path, workload: str, size: int, heddle: Path = HEDDLE) -> Path:
    program = scratch / "instrumented"
    measure([heddle.with_name("heddle-cc"), "-O2", f"-DN={size}", WORKLOADS / workload, "-o", program], 1)
    return program


def search(scratch: Path, workload: str, size: int, *options: str) -> tuple[Cost, dict[str, Any]]:
    """The cost of a whole search, without compilation, and its report."""
    program = instrument(scratch, workload, size)
    jobs = [] if "-j" in options else ["-j", "1"]
    cost = measure([HEDDLE, "check", program, "--time", "10m", "--out", scratch / "out", *jobs, *options], 3)
    return cost, json.loads((scratch / "out/report.json").read_text())


def stats_in(out: Path) -> dict[str, Any]:
    stats: dict[str, Any] = json.loads((out / "report.json").read_text())["stats"]
    return stats


def native_start(scratch: Path, workload: str, size: int) -> Cost:
    measure([CLANG, "-O2", "-pthread", f"-DN={size}", WORKLOADS / workload, "-o", scratch / "native"], 1)
    return measure([scratch / "native"], 200)


def family_of(process: int) -> list[int]:
    family = [process]
    for member in family:
        for listing in Path(f"/proc/{member}/task").glob("*/children"):
            family += map(int, listing.read_text().split())
    return family


def peak_megabytes(command: Command) -> float:
    """The sum of the peaks of its processes, at the moment when that is largest. Shared pages count in each."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while child.poll() is None:
        with contextlib.suppress(OSError):
            lines = "".join(Path(f"/proc/{each}/status").read_text() for each in family_of(child.pid)).splitlines()
            peak = max(peak, sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")))
        time.sleep(0.005)
    return peak / 1024
