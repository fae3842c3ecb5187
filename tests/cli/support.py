"""What the tests of the command line share."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HEDDLE_BUILD", ROOT / "build"))
HEDDLE = BUILD / "bin/heddle"
PROGRAMS = ROOT / "tests/cli/programs"
ADD_ALL = ROOT / "examples/add_all.c"
# Only so that a fault ends the test; nothing here measures time.
PATIENCE_SECONDS = 600

Done = subprocess.CompletedProcess[str]
Json = dict[str, Any]


class InFolder(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.out = self.folder / "heddle-out"

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def copy(self, *sources: Path) -> None:
        for source in sources:
            shutil.copy(source, self.folder)

    def run_command(self, *words: str | Path, status: int | None = 0, **options: Any) -> Done:
        options.setdefault("cwd", self.folder)
        done: Done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                                    timeout=PATIENCE_SECONDS, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def heddle(self, *words: str | Path, status: int | None) -> Done:
        return self.run_command(HEDDLE, *words, status=status)

    def check(self, *words: str | Path, verdict: str) -> Json:
        """Runs `heddle check`, and returns its report."""
        ample = [] if "--time" in words else ["--time", "5m"]
        done = self.heddle("check", *ample, *words, status=int(verdict == "bug"))
        self.assertEqual(self.report()["verdict"], verdict, done.stdout)
        return self.report()

    def report(self) -> Json:
        report: Json = json.loads((self.out / "report.json").read_text())
        return report

    def refuses(self, *words: str | Path, saying: str) -> None:
        done = self.heddle(*words, status=2)
        self.assertIn(saying, done.stderr)
        self.assertEqual(done.stderr.count("heddle: "), 1, done.stderr)
        self.assertEqual(done.stdout, "")

    def start(self, *words: str | Path) -> subprocess.Popen[str]:
        """Starts heddle in a session of its own, whose id is its process id."""
        process = subprocess.Popen([HEDDLE, *words], cwd=self.folder, stdin=subprocess.DEVNULL, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"waited in vain until {what}")
            time.sleep(0.01)


def kinds(report: Json) -> list[str]:
    return [finding["kind"] for finding in report["findings"]]


def inputs(finding: Json) -> dict[str, str]:
    return {each["name"]: each["value"] for each in finding["inputs"]}


def processes_mentioning(text: str) -> list[int]:
    """Those whose executable or command line has `text` in it."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if text in os.readlink(entry / "exe") + (entry / "cmdline").read_text(errors="replace"):
                found.append(int(entry.name))
        except OSError:
            pass
    return found
