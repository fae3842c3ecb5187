"""Each complete strategy reaches exactly the outcomes that a signal can have, whatever its thread waits for."""
import re

from support import BUILD, PROGRAMS, InFolder

# The handler never runs or sees any of three stages, and the thread sees the last write or not.
UNINTERRUPTED = {100 + 10 * seen + result for seen in range(4) for result in (0, 2)}
# Only a handler that sees the stage of the wait can interrupt it.
INTERRUPTED = {121, 123}


class Outcomes(InFolder):
    def assert_outcomes(self, kind: str, expected: set[int]) -> None:
        self.run_command(BUILD / "bin/heddle-cc", f"-DWAIT={kind}_wait", f"-DRELEASE={kind}_release",
                         PROGRAMS / "signal_outcomes.c", "-o", kind)
        for strategy in ("graph", "dpor", "flip"):
            with self.subTest(kind=kind, strategy=strategy):
                reasons = self.check(f"./{kind}", "--strategy", strategy, "-j", "1", verdict="inconclusive")["reasons"]
                statuses = [re.search(r"exit with status (\d+)", reason) for reason in reasons]
                self.assertNotIn(None, statuses, reasons)
                self.assertEqual({int(status[1]) for status in statuses if status}, expected)

    def test_waits_that_a_handler_ends(self) -> None:
        for kind in ("semaphore", "pipe", "futex"):
            self.assert_outcomes(kind, UNINTERRUPTED | INTERRUPTED)

    def test_waits_that_go_on(self) -> None:
        for kind in ("barrier", "condition"):
            self.assert_outcomes(kind, UNINTERRUPTED)
