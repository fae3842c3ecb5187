"""The day on which runs start, as witnesses, saved searches and shards keep it."""

import json
import time

from support import ROOT, InFolder

# Fails unless the run starts between 2025 and LATEST.
PROGRAM = ROOT / "tests/cases/time/date.c"
DAY = 86_400


class Date(InFolder):
    def start_time(self) -> int:
        witness = json.loads((self.out / self.report()["findings"][0]["witness"]).read_text())
        return int(witness["settings"].get("start_time", 1_700_000_000))

    def test_it_is_today_unless_given(self) -> None:
        before = time.time()
        self.check(PROGRAM, "-DLATEST=0", verdict="bug")
        self.assertIn(self.start_time() // DAY, (before // DAY, time.time() // DAY))

    def test_a_resumed_search_keeps_its_day(self) -> None:
        self.check(PROGRAM, "-DLATEST=2147483647", "--date", "2040-01-01", verdict="bug")
        first = self.start_time()
        self.check(PROGRAM, "-DLATEST=2147483647", "--resume", verdict="bug")
        self.assertEqual(self.start_time(), first)

    def test_shards_have_one_day_whenever_they_start(self) -> None:
        self.check(PROGRAM, "-DLATEST=0", "--shard", "1/1", verdict="bug")
        self.assertEqual(time.strftime("%F", time.gmtime(self.start_time())), "2023-11-14")
