"""-j N."""

import os
import signal
import subprocess

from long_search import DPOR, EXECUTIONS, LongSearch, children, is_alive, workers_of
from support import kinds


class SameForAnyNumber(LongSearch):
    def test_threads_that_workers_number_differently(self) -> None:
        program = self.build("-DNESTED", seconds=0.6)
        for jobs in ("1", "5"):
            self.assert_exact(self.check(program, *DPOR, "-j", jobs, verdict="verified"))
        self.assert_exact(self.check(program, *DPOR, "--order", "random", "-j", "3", verdict="verified"))

    def test_other_strategies(self) -> None:
        program = self.build(seconds=0.6)
        for strategy in ("auto", "flip"):
            report = self.check(program, "--strategy", strategy, "-j", "3", verdict="verified")
            self.assertEqual(report["stats"]["exhaustive_executions"], EXECUTIONS)

    def test_a_late_race_starts_all_workers_over(self) -> None:
        program = self.build("-DLATE_RACE", seconds=0.6)
        report = self.check(program, *DPOR, "-j", "4", verdict="bug")
        self.assertEqual((kinds(report), report["reasons"]), (["data-race"], []))
        # Two increments that race can be ordered in four ways.
        self.assertEqual(report["stats"]["exhaustive_executions"], EXECUTIONS + 3)
        self.assertGreater(report["stats"]["executions"], EXECUTIONS + 3)

    def test_a_workers_finding_replays(self) -> None:
        report = self.check(self.build("-DLATE_BUG", "-DNESTED", seconds=0.5), *DPOR, "-j", "3", verdict="bug")
        self.assertEqual(kinds(report), ["assertion"])
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

    def test_max_runs_is_for_all_together(self) -> None:
        program = self.build(seconds=1)
        for strategy in ("dpor", "sample"):
            report = self.check(program, "--strategy", strategy, "-j3", "--max-runs", "1001", verdict="inconclusive")
            self.assertEqual(report["stats"]["runs"], 1001)


class Deaths(LongSearch):
    def start_with_workers(self) -> tuple[subprocess.Popen[str], list[int]]:
        process = self.start("check", self.build(seconds=1.5), *DPOR, "-j", "2", "--time", "10m")
        self.wait_until(lambda: len(workers_of(process.pid)) == 2, "there are two workers")
        self.wait_for_progress(process)
        return process, workers_of(process.pid)

    def test_a_worker_is_replaced(self) -> None:
        process, workers = self.start_with_workers()
        os.kill(workers[0], signal.SIGKILL)
        self.wait_until(lambda: set(workers_of(process.pid)) - set(workers), "there is a new worker")
        self.assertEqual(process.wait(), 0)
        self.assert_exact(self.report())

    def test_a_workers_program_is_replaced(self) -> None:
        process, workers = self.start_with_workers()
        self.wait_until(lambda: children(workers[0]), "the worker has started the program")
        os.kill(children(workers[0])[0], signal.SIGKILL)
        self.assertEqual(process.wait(), 0)
        self.assert_exact(self.report())

    def test_a_unit_that_kills_every_worker_is_kept_for_later(self) -> None:
        process, _ = self.start_with_workers()
        while process.poll() is None:
            for worker in workers_of(process.pid):
                os.kill(worker, signal.SIGKILL)
        self.assertEqual(self.report()["verdict"], "inconclusive")
        self.assertIn("each worker that took it died", self.report()["reasons"][0])
        self.assert_exact(self.check("program", *DPOR, "--resume", verdict="verified"))

    def test_workers_end_with_heddle(self) -> None:
        process, workers = self.start_with_workers()
        process.kill()
        self.wait_until(lambda: not any(map(is_alive, workers)), "the workers have gone")
