#!/usr/bin/env python3
"""Measure heddle. Each result is a ratio of two figures from the same run of this script.

Times are CPU seconds of a command and all its children, and the median of several tries, unless a
line says otherwise.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compiling import compiling
from kernel import event_loop, holdings
from measuring import (CLANG, HEDDLE, ROOT, WORKLOADS, Command, instrument, measure, measure_in_turn, native_start,
                       peak_megabytes, search, stats_in)
from peers import memory, peers
from portfolio import portfolio
from runs import long_run, real_code, set_up, side_by_side, sizes

SCALING_WORKLOADS = (("lock_order.c", 9), ("bits.c", 20))


@dataclass
class Check:
    """`heddle check` by one heddle, on a program that its own compiler has built."""
    command: Command
    out: Path

    def runs(self) -> int:
        return int(stats_in(self.out)["runs"])


def prepare_checks(scratch: Path, workload: str, size: int, baseline: Path | None) -> list[Check]:
    """The check by this heddle, then that by the baseline if there is one."""
    checks = []
    for number, heddle in enumerate([HEDDLE, baseline] if baseline else [HEDDLE]):
        folder = scratch / str(number)
        folder.mkdir(exist_ok=True)
        program = instrument(folder, workload, size, heddle)
        command: Command = [heddle, "check", program, "-j", "1", "--time", "10m", "--out", folder / "out"]
        checks.append(Check(command, folder / "out"))
    return checks


def run_cost(scratch: Path, baseline: Path | None = None) -> None:
    """One run inside the search, against starting the native program."""
    native = native_start(scratch, "lock_order.c", 8).cpu
    print(f"lock_order.c, N = 8: the native program takes {native * 1e6:.0f} us")
    checks = prepare_checks(scratch, "lock_order.c", 8, baseline)
    tries = 41 if baseline else 3
    for strategy in ("flip", "dpor"):
        commands: list[Command] = [[*check.command, "--strategy", strategy] for check in checks]
        first_runs = measure_in_turn([[*command, "--max-runs", "1"] for command in commands], tries)
        searches = measure_in_turn(commands, tries)
        each = [(whole.cpu - first.cpu) / (check.runs() - 1)
                for check, first, whole in zip(checks, first_runs, searches)]
        print(f"  {strategy}: {each[0] * 1e6:.1f} us for each of {checks[0].runs()} runs,"
              f" 1/{native / each[0]:.0f} of that")
        if baseline:
            print(f"    baseline: {each[1] * 1e6:.1f} us for each of {checks[1].runs()} runs;"
                  f" this heddle takes {each[0] / each[1]:.2f} times as long")


def start_up(scratch: Path) -> None:
    """All of `heddle check`, against clang's compile and link."""
    source = ROOT / "examples/add_all.c"
    clang = measure([CLANG, "-pthread", "-I", ROOT / "include", source, "-o", scratch / "native"], 15)
    heddle = measure([HEDDLE, "check", source, "--out", scratch / "out"], 15, statuses=(1,))
    for clock, ours, theirs in (("CPU", heddle.cpu, clang.cpu), ("wall", heddle.wall, clang.wall)):
        print(f"add_all.c, {clock} time: clang {theirs * 1e3:.0f} ms, heddle check {ours * 1e3:.0f} ms,"
              f" {ours / theirs:.1f} times as long")


def executions(scratch: Path) -> None:
    """How many executions the default search needs, under each memory model."""
    for workload, size in (("last_writer.c", 9), ("lock_order.c", 12), ("readers.c", 30), ("atomic_counter.c", 5),
                           ("sequence_lock.c", 4), ("ring_buffer.c", 8)):
        for model in ("c11", "sc"):
            cost, report = search(scratch, workload, size, "--memory-model", model)
            print(f"{workload}, N = {size}, {model}: {report['verdict']} after"
                  f" {report['stats']['exhaustive_executions']} executions and {cost.cpu:.2f} s", flush=True)


def growth(scratch: Path) -> None:
    """graph's time and memory for ten times the runs."""
    for workload, size in (("ring_buffer.c", 10), ("inputs_and_locks.c", 8)):
        program = instrument(scratch, workload, size)
        figures = []
        for runs in (5_000, 50_000):
            command: Command = [HEDDLE, "check", program, "--strategy", "graph", "-j", "1", "--time", "10m",
                                "--max-runs", str(runs), "--out", scratch / "out"]
            figures.append((measure(command, 1).cpu, peak_megabytes(command)))
            if stats_in(scratch / "out")["runs"] != runs:
                raise RuntimeError(f"{workload}: the search did not make {runs} runs")
        (short, small), (long, large) = figures
        print(f"{workload}, N = {size}: {short:.2f} s and {small:.1f} MB, then {long:.2f} s and {large:.1f} MB;"
              f" {long / short:.1f} times the time, {large / small:.2f} times the memory", flush=True)


def both(scratch: Path) -> None:
    """An execution of a search of inputs and schedules, against one of schedules alone."""
    costs = []
    for workload in ("lock_order.c", "inputs_and_locks.c"):
        check: Command = [HEDDLE, "check", instrument(scratch, workload, 6), "--strategy", "dpor", "-j", "1",
                          "--out", scratch / "out"]
        first_run, all_runs = measure([*check, "--max-runs", "1"], 9).cpu, measure(check, 9).cpu
        report = json.loads((scratch / "out/report.json").read_text())
        executions = report["stats"]["executions"]
        costs.append((all_runs - first_run) / (executions - 1))
        print(f"{workload}, N = 6: {report['verdict']}; {costs[-1] * 1e6:.1f} us for each of {executions} executions")
    print(f"{costs[1] / costs[0]:.2f} times as long")


def workers(scratch: Path) -> None:
    """-j 2 against -j 1, in wall time. It needs two idle cores."""
    for workload, size in SCALING_WORKLOADS:
        (one, first), (two, second) = (search(scratch, workload, size, "-j", jobs, "--without", "symmetry")
                                       for jobs in "12")
        results = {(each["verdict"], each["stats"]["exhaustive_executions"]) for each in (first, second)}
        if len(results) != 1:
            raise RuntimeError(f"{workload}: the results differ: {results}")
        print(f"{workload}, N = {size}: %s after %d executions;" % results.pop(),
              f"-j 1 {one.wall:.2f} s, -j 2 {two.wall:.2f} s, {one.wall / two.wall:.2f} times as fast"
              f" for {two.cpu / one.cpu:.2f} times the CPU time", flush=True)


def units(scratch: Path) -> None:
    """The size of a work unit, and the cost of a job: for its worker, for heddle check, and for Dask."""
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", "unit-cost"], check=True, stdout=subprocess.DEVNULL)
    for workload, size in (*SCALING_WORKLOADS, ("cas_stack.c", 5)):
        print(f"{workload}, N = {size}:", flush=True)
        subprocess.run([ROOT / "build/bench/unit-cost", instrument(scratch, workload, size)], check=True)
    subprocess.run(["/usr/bin/python3", ROOT / "bench/dask_cost.py"], check=True)


def solver(scratch: Path) -> None:
    """Which stage of the solver chain answers the queries."""
    for workload, size in ("bits", 15), ("bst", 7), ("insertion_sort", 7):
        stats = search(scratch, f"{workload}.c", size, "--strategy", "dpor")[1]["stats"]
        stages = [f"{name.removeprefix('solver_by_')} {count}" for name, count in stats.items()
                  if name.startswith("solver_by_") and count]
        print(f"{workload}.c, N = {size}: {stats['runs']} runs, {stats['solver_queries']} queries: "
              f"{', '.join(stages)}, Z3 {stats['smt_calls']}", flush=True)


def interference(_: Path) -> None:
    """What each optimisation of con2colic testing saves."""
    subprocess.run([ROOT / "bench/interference.py"], check=True)


def concrete(scratch: Path, baseline: Path | None = None) -> None:
    """One run of code that no input reaches, against the native program."""
    zero = scratch / "zero.c"
    zero.write_text("int __VERIFIER_nondet_int(void) { return 0; }\n")
    for workload, size in (("long_concrete.c", 5_000_000), ("busy_threads.c", 15_000_000)):
        measure([CLANG, "-O2", "-pthread", f"-DN={size}", WORKLOADS / workload, zero, "-o", scratch / "native"], 1)
        native = measure([scratch / "native"], 3)
        checks = prepare_checks(scratch, workload, size, baseline)
        commands: list[Command] = [[*check.command, "--strategy", "dpor", "--max-runs", "2"] for check in checks]
        costs = measure_in_turn(commands, 9 if baseline else 3)
        each = [cost.cpu / check.runs() for check, cost in zip(checks, costs)]
        print(f"{workload}, N = {size}: native {native.cpu * 1e3:.0f} ms, heddle {each[0] * 1e3:.0f} ms for each run,"
              f" {each[0] / native.cpu:.1f} times as long")
        if baseline:
            print(f"    baseline: {each[1] * 1e3:.0f} ms for each run;"
                  f" this heddle takes {each[0] / each[1]:.2f} times as long")


def checkpoints(scratch: Path) -> None:
    """egt against flip, on a program whose runs are long."""
    flip, egt = (search(scratch, "long_concrete.c", 200_000, "--strategy", name)[0].cpu for name in ("flip", "egt"))
    print(f"long_concrete.c, N = 200000: flip {flip:.2f} s, egt {egt:.2f} s, {egt / flip:.2f} of that")


def java_run_cost(scratch: Path) -> None:
    """Runs of a three-thread Java program, against starting it with java."""
    classes = scratch / "classes"
    measure(["javac", "--release", "17", "-g", "-d", classes, WORKLOADS / "ThreeThreads.java"], 1)
    java = measure(["java", "-ea", "-cp", classes, "ThreeThreads", "5"], 15)
    whole = measure([HEDDLE, "check", classes, "--strategy", "dpor", "--max-runs", "200000", "--time", "10m",
                     "-j", "1", "--out", scratch / "out", "--", "5"], 1)
    runs = stats_in(scratch / "out")["runs"]
    print(f"ThreeThreads.java: java takes {java.cpu * 1e3:.0f} ms; all of heddle check takes {whole.cpu:.1f} s for"
          f" {runs} runs, which is {runs * java.cpu / whole.cpu:.0f} runs for each start")


def java_libraries(scratch: Path) -> None:
    """Runs a second on a pool and on Guava's cache, against a JVM that loads the classes anew for each run."""
    guava = "/usr/share/java/guava.jar"
    harness = scratch / "harness"
    measure(["javac", "--release", "17", "-d", harness, WORKLOADS / "Reloading.java"], 1)
    workloads: list[tuple[str, list[str], int]] = [("TwoTasks", [], 5_000), ("GuavaCache", [guava], 200)]
    for name, libraries, reloads in workloads:
        classes = scratch / name
        measure(["javac", "--release", "17", "-g", "-cp", guava, "-d", classes, WORKLOADS / f"{name}.java"], 1)
        jvm = measure(["java", "-ea", "-cp", harness, "Reloading", str(reloads), name, classes, *libraries], 1)
        options = [word for library in libraries for word in ("--class-path", library)]
        whole = measure([HEDDLE, "check", classes, *options, "--strategy", "sample", "--max-runs", "100000",
                         "--time", "10m", "-j", "1", "--out", scratch / "out"], 1)
        ours, theirs = stats_in(scratch / "out")["runs"] / whole.cpu, reloads / jvm.cpu
        print(f"{name}.java: {ours:.0f} runs a second in {whole.cpu:.1f} s, against {theirs:.0f} in {jvm.cpu:.1f} s"
              f" for a JVM that reloads: {ours / theirs:.1f} times as many", flush=True)


def java_collections(scratch: Path) -> None:
    """jCUTE's study of the synchronized collections, with its limit of 20,000 runs."""
    for kind in ("Vector", "ArrayList", "LinkedList", "LinkedHashSet", "TreeSet", "HashSet"):
        cost = measure([HEDDLE, "check", ROOT / "examples/java/SynchronizedCollections.java", "--keep-going", "-j", "1",
                        "--max-runs", "20000", "--time", "10m", "--out", scratch / "out", "--", kind], 1, (0, 1))
        report = json.loads((scratch / "out/report.json").read_text())
        found = [finding["kind"] for finding in report["findings"]]
        counts = ", ".join(f"{found.count(name)} {name}" for name in sorted(set(found)))
        print(f"{kind}: {report['stats']['runs']} runs in {cost.cpu:.0f} s: {counts}", flush=True)


def linearizable(scratch: Path) -> None:
    """All of `heddle check`, on a correct stack with two threads and two calls each."""
    source = ROOT / "tests/cases/linearizable/stack.cpp"
    command: Command = [HEDDLE, "check", source, "-DFIXED", "-j", "1", "--require-verified", "--out", scratch / "out"]
    print(f"stack.cpp is verified in {measure(command, 3).cpu:.1f} s, compilation included")


def guided(_scratch: Path) -> None:
    """Guided search beside dpor and sample, and the abstraction of 10,000 lines."""
    subprocess.run([ROOT / "bench/guided.py"], check=True)


def papers(_scratch: Path) -> None:
    """The papers' art2 to art5, and their programs on the JDK's Vector."""
    subprocess.run([ROOT / "bench/papers.py"], check=True)


BENCHMARKS: dict[str, Callable[[Path], None]] = {
    "compiling": compiling,
    "executions": executions, "growth": growth, "portfolio": portfolio, "concrete": concrete,
    "checkpoints": checkpoints, "run-cost": run_cost, "start-up": start_up, "workers": workers, "units": units,
    "peers": peers, "memory": memory, "both": both, "solver": solver, "interference": interference, "guided": guided,
    "papers": papers, "linearizable": linearizable, "event-loop": event_loop, "holdings": holdings,
    "set-up": set_up, "long-run": long_run, "sizes": sizes, "real-code": real_code, "side-by-side": side_by_side,
    "java-run-cost": java_run_cost, "java-libraries": java_libraries, "java-collections": java_collections}
COMPARISONS: dict[str, Callable[[Path, Path], None]] = {
    "run-cost": run_cost, "concrete": concrete, "real-code": real_code}


def main() -> None:
    listing = "\n".join(f"  {name:10} {benchmark.__doc__}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="which benchmarks; all by default")
    parser.add_argument("--baseline", type=Path, metavar="PREFIX",
                        help=f"also measure the heddle installed there, in turns; for {', '.join(COMPARISONS)}")
    arguments = parser.parse_intermixed_args()
    baseline = arguments.baseline.resolve() / "bin/heddle" if arguments.baseline else None
    names = arguments.names or (list(COMPARISONS) if baseline else list(BENCHMARKS))
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    if baseline and not baseline.exists():
        parser.error(f"there is no {baseline}")
    if baseline and (others := set(names) - set(COMPARISONS)):
        parser.error(f"{others.pop()} takes no --baseline")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            if baseline:
                COMPARISONS[name](Path(scratch), baseline)
            else:
                BENCHMARKS[name](Path(scratch))


if __name__ == "__main__":
    main()
