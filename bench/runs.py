"""The benchmarks of single runs: a long set-up, many steps, many threads, and real code."""

import os
import subprocess
import time
from pathlib import Path

from measuring import (CLANG, HEDDLE, ROOT, WORKLOADS, Command, instrument, measure, measure_in_turn, peak_megabytes,
                       search, stats_in)

REAL_PROGRAMS: tuple[tuple[Path, list[str]], ...] = (
    (ROOT / "tests/cases/libraries/concurrent_queue.cpp", []),
    (WORKLOADS / "pool_test.cpp", ["-lgtest_main", "-lgtest"]),
    (WORKLOADS / "asio_strand.cpp", []))
RUNS_OF_REAL_PROGRAM = 2_000


def check(program: Path, out: Path, *options: str, heddle: Path = HEDDLE) -> Command:
    return [heddle, "check", program, "-j", "1", "--time", "10m", "--out", out, *options]


def set_up(scratch: Path) -> None:
    """A search after a long set-up, against one set-up plus the same search after a short one."""
    for options in ((), ("--without", "symmetry"), ("--strategy", "sample", "--max-runs", "2000")):
        whole, report = search(scratch, "long_set_up.c", 4_000_000, *options)
        first_runs = [search(scratch, "long_set_up.c", size, "--max-runs", "1")[0].cpu for size in (4_000_000, 16)]
        one_set_up = first_runs[0] - first_runs[1]
        short = search(scratch, "long_set_up.c", 16, *options)[0].cpu
        print(f"long_set_up.c, {' '.join(options) or 'default options'}: {report['stats']['runs']} runs in"
              f" {whole.cpu:.3f} s; one set-up {one_set_up:.3f} s, the search without it {short:.3f} s;"
              f" {whole.cpu / (one_set_up + short):.2f} times their sum", flush=True)


def long_run(scratch: Path) -> None:
    """All of a check that ends with a run of ten million steps, against the native program."""
    steps = 10_000_000
    measure([CLANG, "-O2", "-pthread", f"-DN={steps}", WORKLOADS / "many_steps.c", "-o", scratch / "native"], 1)
    native = measure([scratch / "native"], 9).cpu
    # The first run is cut at the limit on steps.
    command = check(instrument(scratch, "many_steps.c", steps), scratch / "out", "--strategy", "sample",
                    "--max-runs", "2")
    cost = measure(command, 3).cpu
    if stats_in(scratch / "out")["executions"] != 1:
        raise RuntimeError("many_steps.c: no run reached the end")
    print(f"many_steps.c, N = {steps}: native {native:.3f} s, heddle {cost:.2f} s and {peak_megabytes(command):.0f} MB,"
          f" {cost / native:.1f} times as long")


def sizes(scratch: Path) -> None:
    """Time and memory of a few runs, at ten times the steps, the threads and the freed blocks."""
    for workload, size, strategy in (("many_steps.c", 9_000, "graph"), ("many_steps.c", 9_000, "sample"),
                                     ("many_steps.c", 1_000_000, "sample"), ("many_threads.c", 100, "graph"),
                                     ("many_threads.c", 100, "sample"), ("many_blocks.c", 1_000, "sample")):
        figures = []
        for each in (size, 10 * size):
            command = check(instrument(scratch, workload, each), scratch / "out", "--strategy", strategy,
                            "--max-runs", "3")
            figures.append((measure(command, 1).cpu, peak_megabytes(command)))
        (short, small), (long, large) = figures
        print(f"{workload}, {strategy}, from N = {size}: {short:.2f} s and {small:.0f} MB, then {long:.2f} s and"
              f" {large:.0f} MB; {long / short:.1f} times the time, {large / small:.1f} times the memory", flush=True)


def real_code(scratch: Path, baseline: Path | None = None) -> None:
    """Runs a second with default options: moodycamel's queue, a GoogleTest test of a pool, an Asio strand."""
    for source, libraries in REAL_PROGRAMS:
        commands, folders = [], []
        for number, heddle in enumerate([HEDDLE, baseline] if baseline else [HEDDLE]):
            program, out = scratch / f"program{number}", scratch / f"out{number}"
            measure([heddle.with_name("heddle-c++"), "-O2", source, *libraries, "-o", program], 1)
            commands.append(check(program, out, "--max-runs", str(RUNS_OF_REAL_PROGRAM), heddle=heddle))
            folders.append(out)
        rates = [stats_in(out)["runs"] / cost.cpu for cost, out in zip(measure_in_turn(commands, 3), folders)]
        comparison = f"; baseline {rates[1]:.0f}, so {rates[0] / rates[1]:.2f} times as many" if baseline else ""
        print(f"{source.name}: {rates[0]:.0f} runs a second{comparison}", flush=True)


def side_by_side(scratch: Path) -> None:
    """Two checks that start on one core, against one alone, in wall time. It needs two idle cores."""
    cores = os.sched_getaffinity(0)
    for workload, size, runs in (("ring_buffer.c", 10, 50_000), ("many_steps.c", 10_000_000, 3)):
        program = instrument(scratch, workload, size)
        commands = [check(program, scratch / f"out{number}", "--strategy", "sample", "--max-runs", str(runs))
                    for number in range(2)]
        alone = measure(commands[0], 1).wall
        start = time.perf_counter()
        os.sched_setaffinity(0, {min(cores)})
        checks = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                   preexec_fn=lambda: os.sched_setaffinity(0, cores)) for command in commands]
        os.sched_setaffinity(0, cores)
        for each in checks:
            each.wait()
        together = time.perf_counter() - start
        print(f"{workload}, N = {size}: one check {alone:.2f} s, two at once {together:.2f} s,"
              f" {together / alone:.2f} times as long", flush=True)
