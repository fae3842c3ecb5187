"""What auto costs beyond graph, on programs whose search ends."""

from pathlib import Path

from measuring import HEDDLE, Command, instrument, measure_in_turn, stats_in

TRIES = 5
SEARCHED = (("atomic_counter.c", 6), ("ring_buffer.c", 7), ("sequence_lock.c", 3), ("linked_queue.c", 3),
            ("inputs_and_locks.c", 6), ("bits.c", 15))


def portfolio(scratch: Path) -> None:
    """auto against graph alone, on programs that can be exhausted."""
    for workload, size in SEARCHED:
        check: Command = [HEDDLE, "check", instrument(scratch, workload, size), "-j", "1", "--time", "10m",
                          "--require-verified"]
        names = ("graph", "auto")
        graph, auto = measure_in_turn([[*check, "--strategy", name, "--out", scratch / name] for name in names], TRIES)
        alone, shared = (stats_in(scratch / name)["runs"] for name in names)
        print(f"{workload}, N = {size}: graph {graph.cpu:.2f} s and {alone} runs,"
              f" auto {auto.cpu:.2f} s and {shared} runs; {auto.cpu / graph.cpu:.2f} times as long", flush=True)
