"""heddle beside GenMC, Nidhugg and KLEE, on the workloads that one of them can run."""

import json
import math
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measuring import CLANG, HEDDLE, WORKLOADS, Command, instrument, measure, peak_megabytes

TRIES = 3
PATIENCE_SECONDS = 120
# A command that takes longer is timed once.
BRIEF_SECONDS = 15


@dataclass
class Workload:
    name: str
    size: int
    has_inputs: bool = False

    @property
    def strategy(self) -> str:
        return "egt" if self.has_inputs else "dpor"

    def __str__(self) -> str:
        return f"{self.name}, N = {self.size}"


COMPARED = (
    Workload("readers.c", 16), Workload("lock_order.c", 8), Workload("atomic_counter.c", 5),
    Workload("last_writer.c", 9), Workload("cas_stack.c", 4), Workload("busy_threads.c", 10_000),
    Workload("bits.c", 15, True), Workload("insertion_sort.c", 5, True), Workload("bst.c", 5, True),
    Workload("long_concrete.c", 200_000, True))


def peer_commands(scratch: Path, workload: Workload) -> dict[str, list[Command]]:
    """By the name of the peer's program, what takes it from the source to a verdict."""
    source, define = WORKLOADS / workload.name, f"-DN={workload.size}"
    if not workload.has_inputs:
        return {"genmc": [["genmc", "--sc", "--disable-estimation", "--", define, source]],
                "nidhuggc": [["nidhuggc", "-O1", define, "--", "--sc", "--no-check-mutex-init", "--optimal", source]]}
    harness, bitcode = scratch / "harness.c", scratch / "harness.bc"
    harness.write_text(f'#include "{source}"\n'
                       "void klee_make_symbolic(void *, unsigned long, const char *);\n"
                       'int __VERIFIER_nondet_int(void) { int x; klee_make_symbolic(&x, sizeof x, "x"); return x; }\n')
    # The `clang` on PATH must be the one that KLEE was built with.
    return {"klee": [["clang", "-O1", "-g", "-emit-llvm", "-c", define, harness, "-o", bitcode],
                     ["klee", "--search=dfs", "--write-no-tests", bitcode]]}


def cpu_seconds(command: Command) -> float:
    def once() -> float:
        return measure(command, 1, timeout=PATIENCE_SECONDS).cpu

    first = once()
    return first if first > BRIEF_SECONDS else statistics.median([first, *(once() for _ in range(TRIES - 1))])


def heddle_command(scratch: Path, workload: Workload, *program: str | Path) -> Command:
    return [HEDDLE, "check", *program, "--strategy", workload.strategy, "-j", "1", "--time", "10m",
            "--require-verified", "--out", scratch / "out"]


def native_seconds(scratch: Path, workload: Workload) -> float:
    zero = scratch / "zero.c"
    zero.write_text("int __VERIFIER_nondet_int(void) { return 0; }\n")
    measure([CLANG, "-O2", "-pthread", f"-DN={workload.size}", WORKLOADS / workload.name, zero,
             "-o", scratch / "native"], 1)
    return measure([scratch / "native"], 50).cpu


def compare(scratch: Path, workload: Workload) -> float | None:
    """Prints a line, and returns how many times as long the fastest peer took."""
    ours = cpu_seconds(heddle_command(scratch, workload, WORKLOADS / workload.name, f"-DN={workload.size}"))
    executions = json.loads((scratch / "out/report.json").read_text())["stats"]["executions"]
    native = native_seconds(scratch, workload) * executions
    line = (f"{workload}: {executions} executions; heddle {ours:.2f} s;"
            f" as many native runs {native:.2f} s ({native / ours:.1f} times)")
    ratios = []
    for peer, commands in peer_commands(scratch, workload).items():
        if not shutil.which(peer):
            continue
        try:
            theirs = sum(map(cpu_seconds, commands))
            ratios.append(theirs / ours)
            line += f"; {peer} {theirs:.2f} s ({ratios[-1]:.1f} times)"
        except subprocess.TimeoutExpired:
            line += f"; {peer} over {PATIENCE_SECONDS} s"
        except subprocess.CalledProcessError:
            line += f"; {peer} failed"
    print(line, flush=True)
    return min(ratios, default=None)


def peers(scratch: Path) -> None:
    """Whole checks, beside native runs and beside GenMC, Nidhugg and KLEE where they are on PATH."""
    ratios = [ratio for workload in COMPARED if (ratio := compare(scratch, workload)) is not None]
    if not ratios:
        print("none of genmc, nidhuggc and klee is on PATH and gave a result")
        return
    print(f"against the fastest peer on each of {len(ratios)} workloads:"
          f" geometric mean {math.prod(ratios) ** (1 / len(ratios)):.1f} times, least {min(ratios):.1f} times")


def memory(scratch: Path) -> None:
    """The peak memory of heddle check and the program's processes together."""
    for workload in (*COMPARED, Workload("inputs_and_locks.c", 6)):
        program = instrument(scratch, workload.name, workload.size)
        print(f"{workload}: {peak_megabytes(heddle_command(scratch, workload, program)):.0f} MB", flush=True)
