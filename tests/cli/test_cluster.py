"""--cluster, on a real Dask scheduler and workers. All of them listen on loopback only."""

import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from unittest import mock

from long_search import DPOR, LongSearch, complaint_of, is_alive, workers_of
from support import PROGRAMS, kinds

LOOPBACK = "127.0.0.1"


class Cluster(LongSearch):
    def start_dask(self, *words: str | Path) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            ["/usr/bin/python3", "-m", "dask", *words, "--host", LOOPBACK, "--no-dashboard",
             "--dashboard-address", f"{LOOPBACK}:0"],
            cwd=self.elsewhere, env=os.environ | {"TMPDIR": str(self.elsewhere)}, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        self.addCleanup(self.stop_dask, process)
        return process

    def stop_dask(self, process: subprocess.Popen[bytes]) -> None:
        workers = workers_of(process.pid)
        process.kill()
        process.wait()
        self.wait_until(lambda: not any(map(is_alive, workers)), "heddle's workers have gone with Dask's")

    def start_cluster(self) -> tuple[str, subprocess.Popen[bytes], list[subprocess.Popen[bytes]]]:
        self.elsewhere = self.folder / "elsewhere"
        self.elsewhere.mkdir()
        file = self.elsewhere / "scheduler.json"
        scheduler = self.start_dask("scheduler", "--port", "0", "--scheduler-file", file)
        workers = [self.start_dask("worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny")
                   for _ in range(2)]
        self.wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), "the scheduler listens")
        return json.loads(file.read_text())["address"], scheduler, workers

    def test_searches_on_a_cluster(self) -> None:
        """One test, since a cluster takes seconds to start."""
        address, scheduler, workers = self.start_cluster()
        words = ("program", *DPOR, "--cluster", address, "--time", "10m")

        with self.subTest("the first fatal finding ends the search"):
            self.build("-DLATE_BUG")
            report = self.check(*words, verdict="bug")
            self.assertEqual(kinds(report), ["assertion"])
            self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

        with self.subTest("a worker is killed"):
            self.build("-DNESTED", seconds=3)
            shutil.rmtree(self.out)
            earlier = {each for worker in workers for each in workers_of(worker.pid)}
            process = self.start("check", *words)
            self.wait_until(lambda: all(set(workers_of(worker.pid)) - earlier for worker in workers), "both work")
            self.wait_for_progress(process)
            self.assertTrue(list(self.elsewhere.glob("heddle-*/program")), "the program has not travelled")
            workers[0].send_signal(signal.SIGKILL)
            self.assertIsNone(process.poll())
            self.assertEqual(process.wait(), 0)
            self.assert_exact(self.report())

        with self.subTest("the program behaves otherwise on a worker"):
            self.write("other.c", """#include <heddle.h>
                #include <stdlib.h>
                int main(void) { return getenv("ONLY_AT_HOME") && heddle_range(0, 9) > 4 ? rand() : 0; }""")
            with mock.patch.dict(os.environ, ONLY_AT_HOME="1"):
                self.refuses("check", "other.c", "--cluster", address, saying="does not behave as it does where")

        with self.subTest("the scheduler is lost"):
            shutil.rmtree(self.out)
            endless = (PROGRAMS / "endless_search.c", "--ignore", "data-race")
            process = self.start("check", *endless, "--cluster", address, "--time", "10m")
            # The first run is made at home.
            for _ in range(2):
                self.wait_for_progress(process)
            scheduler.kill()
            self.assertIn(f"cannot use the cluster at {address}", complaint_of(process))
            saved = self.check(*endless, "--resume", "--max-runs", "1", verdict="inconclusive")["stats"]["runs"]
            self.assertGreater(saved, 1)

    def test_no_scheduler(self) -> None:
        self.check(self.build("-DN=2"), verdict="verified")
        # The port is ours, and nothing listens on it.
        port = self.enterContext(socket.socket())
        port.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{port.getsockname()[1]}"
        with mock.patch.dict(os.environ, DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="1s"):
            self.refuses("check", "program", "--cluster", address, saying=f"cannot use the cluster at {address}")
        with mock.patch.dict(os.environ, HEDDLE_PYTHON=str(self.folder / "no-python")):
            self.refuses("check", "program", "--cluster", address, saying="cannot start")
            self.assertEqual(self.report()["verdict"], "verified")
            self.check("program", "-j", "2", verdict="verified")
