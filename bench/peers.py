"""heddle beside GenMC, Nidhugg, KLEE and SymCC: CPU time from the source to a verdict, each tool at its best."""

import json
import math
import os
import shutil
import statistics
import subprocess
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measuring import HEDDLE, WORKLOADS, Command, instrument, measure, peak_megabytes

TRIES = 3
PATIENCE_SECONDS = 120
# Only the fastest peer counts, so one that takes so many times as long as another is stopped.
MAX_LAG = 3
# A command that takes longer is timed once.
BRIEF_SECONDS = 15
# More than any workload reads.
INPUT_BYTES = 128


@dataclass
class Workload:
    name: str
    size: int
    has_inputs: bool = False
    has_weak_orders: bool = False
    # The threads in its array `threads` are interchangeable.
    has_twins: bool = False

    @property
    def source(self) -> Path:
        return WORKLOADS / self.name

    @property
    def define(self) -> str:
        return f"-DN={self.size}"

    def __str__(self) -> str:
        return f"{self.name}, N = {self.size}"


COMPARED = (
    Workload("ring_buffer.c", 8, has_weak_orders=True),
    Workload("sequence_lock.c", 4, has_weak_orders=True),
    Workload("linked_queue.c", 4, has_weak_orders=True),
    Workload("cas_stack.c", 4),
    Workload("atomic_counter.c", 7, has_twins=True),
    Workload("busy_threads.c", 10_000),
    Workload("bits.c", 15, has_inputs=True),
    Workload("insertion_sort.c", 5, has_inputs=True),
    Workload("bst.c", 5, has_inputs=True),
    Workload("long_concrete.c", 200_000, has_inputs=True))

# GenMC sees symmetry only where the program declares it.
GENMC_TWINS = """#include <genmc.h>
#include <pthread.h>
#define pthread_create(id, attributes, routine, argument) \\
  (*(id) = (id) == threads ? __VERIFIER_spawn(routine, argument) \\
                           : __VERIFIER_spawn_symmetric(routine, argument, (id)[-1]))
"""
KLEE_INPUTS = """void klee_make_symbolic(void *, unsigned long, const char *);
int __VERIFIER_nondet_int(void) { int x; klee_make_symbolic(&x, sizeof x, "x"); return x; }
"""
SYMCC_INPUTS = """#include <stdio.h>
#include <stdlib.h>
int __VERIFIER_nondet_int(void) {
  static FILE *file;
  int x = 0;
  if (!file) file = fopen(getenv("SYMCC_INPUT_FILE"), "rb");
  if (fread(&x, sizeof x, 1, file) != 1) abort();
  return x;
}
"""


@dataclass
class Task:
    """What a peer is given."""
    workload: Workload
    scratch: Path
    # As heddle counted them.
    executions: int
    patience: int = PATIENCE_SECONDS

    def with_prelude(self, prelude: str) -> Path:
        harness = self.scratch / "harness.c"
        harness.write_text(f'{prelude}#include "{self.workload.source}"\n')
        return harness


def cpu_seconds(command: Command, patience: float | None) -> float:
    def once() -> float:
        return measure(command, 1, timeout=patience).cpu

    first = once()
    return first if first > BRIEF_SECONDS else statistics.median([first, *(once() for _ in range(TRIES - 1))])


def genmc(task: Task) -> float:
    source = task.with_prelude(GENMC_TWINS) if task.workload.has_twins else task.workload.source
    return cpu_seconds(["genmc", "--rc11", "--disable-estimation", "--", task.workload.define, source], task.patience)


def nidhugg(task: Task) -> float:
    return cpu_seconds(["nidhuggc", "-O1", task.workload.define, "--", "--sc", "--no-check-mutex-init", "--rf",
                        task.workload.source], task.patience)


def klee(task: Task) -> float:
    """The `clang` on PATH must be the one that KLEE was built with."""
    bitcode = task.scratch / "harness.bc"
    compiling = cpu_seconds(["clang", "-O1", "-g", "-emit-llvm", "-c", task.workload.define,
                             task.with_prelude(KLEE_INPUTS), "-o", bitcode], task.patience)
    return compiling + cpu_seconds(["klee", "--search=dfs", "--write-no-tests", bitcode], task.patience)


def symcc(task: Task) -> float:
    """SymCC has no search of its own. It is charged for one run on each path, which is the least that any needs."""
    program, given, found = (task.scratch / name for name in ("symcc-program", "symcc-input", "symcc-output"))
    seconds = cpu_seconds(["symcc", "-O2", task.workload.define, task.with_prelude(SYMCC_INPUTS), "-o", program],
                          task.patience)
    found.mkdir(exist_ok=True)
    os.environ.update(SYMCC_INPUT_FILE=str(given), SYMCC_OUTPUT_DIR=str(found))
    contents = bytes(INPUT_BYTES)
    seen, waiting = {contents}, deque[bytes]()
    for _ in range(task.executions):
        given.write_bytes(contents)
        seconds += measure([program], 1, timeout=task.patience).cpu
        if seconds > task.patience:
            raise subprocess.TimeoutExpired([program], task.patience)
        for file in sorted(found.iterdir()):
            if (new := file.read_bytes()) not in seen:
                seen.add(new)
                waiting.append(new)
            file.unlink()
        contents = waiting.popleft() if waiting else contents
    return seconds


@dataclass
class Peer:
    name: str
    program: str
    seconds_for: Callable[[Task], float]
    can_check: Callable[[Workload], bool]


PEERS = (
    Peer("GenMC", "genmc", genmc, lambda workload: not workload.has_inputs),
    # It knows no C11, and sequential consistency would be an easier problem.
    Peer("Nidhugg", "nidhuggc", nidhugg, lambda workload: not workload.has_inputs and not workload.has_weak_orders),
    Peer("KLEE", "klee", klee, lambda workload: workload.has_inputs),
    Peer("SymCC", "symcc", symcc, lambda workload: workload.has_inputs))


@dataclass
class Result:
    text: str
    # None if the peer has given no verdict and did not run out of time.
    seconds: float | None = None
    # The peer's true time might be higher.
    is_cut: bool = False


def result_of(peer: Peer, task: Task) -> Result:
    if not shutil.which(peer.program):
        return Result("missing")
    try:
        seconds = peer.seconds_for(task)
        return Result(f"{seconds:.2f}", seconds)
    except subprocess.TimeoutExpired:
        return Result(f"> {task.patience}", task.patience, is_cut=True)
    except subprocess.CalledProcessError:
        return Result("failed")


def results_of_peers(task: Task) -> list[Result]:
    results = []
    for peer in PEERS:
        result = result_of(peer, task) if peer.can_check(task.workload) else Result("")
        if result.seconds is not None:
            task.patience = min(task.patience, math.ceil(MAX_LAG * result.seconds))
        results.append(result)
    return results


def heddle_command(scratch: Path, *arguments: str | Path) -> Command:
    return [HEDDLE, "check", *arguments, "-j", "1", "--time", "10m", "--out", scratch / "out"]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(scratch: Path, workload: Workload) -> float | None:
    """Prints a row, and returns how many times as long the fastest peer took."""
    ours = cpu_seconds(heddle_command(scratch, workload.source, workload.define, "--require-verified"), None)
    stats = json.loads((scratch / "out/report.json").read_text())["stats"]
    task = Task(workload, scratch, stats["exhaustive_executions"])
    results = results_of_peers(task)
    seconds, is_cut = min(((each.seconds, each.is_cut) for each in results if each.seconds is not None),
                          default=(None, False))
    ratio = None if seconds is None else seconds / ours
    shown = "" if ratio is None else f"{'> ' if is_cut else ''}{ratio:.1f}"
    print_row(f"`{workload.name}`", f"{workload.size:,}", f"{task.executions:,}", f"{stats['runs']:,}", f"{ours:.2f}",
              *(result.text for result in results), shown)
    return ratio


def peers(scratch: Path) -> None:
    """Whole checks with default options, beside the best mode of GenMC, Nidhugg, KLEE and SymCC."""
    figures = ("N", "executions", "runs", "heddle", *(peer.name for peer in PEERS), "fastest peer / heddle")
    print_row("workload", *figures)
    print_row("---", *("--:" for _ in figures))
    ratios = [ratio for workload in COMPARED if (ratio := compare(scratch, workload)) is not None]
    for peer in PEERS:
        if not shutil.which(peer.program):
            print(f"{peer.name} is missing: there is no {peer.program} on PATH")
    if ratios:
        print(f"against the fastest peer that is installed, on {len(ratios)} of {len(COMPARED)} workloads:"
              f" geometric mean {math.prod(ratios) ** (1 / len(ratios)):.1f} times, least {min(ratios):.1f} times")


def memory(scratch: Path) -> None:
    """The peak memory of heddle check and the program's processes together, over at most 100,000 runs."""
    for workload in (*COMPARED, Workload("inputs_and_locks.c", 6)):
        command = heddle_command(scratch, instrument(scratch, workload.name, workload.size), "--max-runs", "100000")
        print(f"{workload}: {peak_megabytes(command):.0f} MB", flush=True)
