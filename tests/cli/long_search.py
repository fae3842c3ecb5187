"""What the tests of workers, --resume, shards and clusters share."""

import os
import subprocess
from pathlib import Path

from support import BUILD, PROGRAMS, InFolder, Json

# Of programs/long_search.c.
EXECUTIONS = 120 * 32
# With this DELAY, a whole search of it spends half a second or more in the program, however fast heddle becomes.
DELAY_PER_SECOND = 150_000
DPOR = ("--strategy", "dpor")


class LongSearch(InFolder):
    def build(self, *options: str, seconds: float = 0) -> Path:
        program = self.folder / "program"
        self.run_command(BUILD / "bin/heddle-cc", "-O1", f"-DDELAY={int(seconds * DELAY_PER_SECOND)}", *options,
                         PROGRAMS / "long_search.c", "-o", program)
        return program

    def saved_state(self) -> bytes:
        state = self.out / "search.state"
        return state.read_bytes() if state.exists() else b""

    def wait_for_progress(self, process: subprocess.Popen[str]) -> None:
        """Until heddle has saved its search once more."""
        before = self.saved_state()
        self.wait_until(lambda: self.saved_state() != before or process.poll() is not None, "the search is saved")

    def assert_exact(self, report: Json) -> None:
        self.assertEqual(report["verdict"], "verified", report["reasons"])
        counts = [report["stats"][name] for name in ("runs", "executions", "exhaustive_executions")]
        self.assertEqual(counts, [EXECUTIONS] * 3)


def complaint_of(process: subprocess.Popen[str]) -> str:
    """The output of a heddle that is to end with exit status 2."""
    assert process.stdout is not None
    output = process.stdout.read()
    assert process.wait() == 2, output
    return output


def children(parent: int) -> list[int]:
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            state, its_parent = (entry / "stat").read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(its_parent) == parent and state != "Z":
            found.append(int(entry.name))
    return found


def workers_of(parent: int) -> list[int]:
    """Its children that run `heddle work`."""
    def is_worker(process: int) -> bool:
        try:
            return Path(f"/proc/{process}/cmdline").read_bytes().endswith(b"heddle\0work\0")
        except OSError:
            return False

    return list(filter(is_worker, children(parent)))


def is_alive(process: int) -> bool:
    return os.path.exists(f"/proc/{process}/exe")
