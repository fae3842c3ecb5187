"""--shard and heddle merge."""

import json
import shutil

from long_search import DPOR, EXECUTIONS, LongSearch
from support import ROOT, Json, kinds


class Shards(LongSearch):
    def shard(self, number: int, count: int, *words: str) -> Json:
        folder = f"shard-{number}"
        self.heddle("check", "program", "--shard", f"{number}/{count}", "--out", folder, "--time", "5m", *words,
                    status=None)
        report: Json = json.loads((self.folder / folder / "report.json").read_text())
        self.assertNotEqual(report["verdict"], "verified")
        return report

    def merge(self, *numbers: int, status: int = 0) -> Json:
        self.heddle("merge", *(f"shard-{number}" for number in numbers), status=status)
        return self.report()

    def test_verified_only_when_all_are_there_and_complete(self) -> None:
        self.build("-DNESTED")
        runs = [self.shard(number, 3, *DPOR, "-j", str(number))["stats"]["runs"] for number in (1, 2)]
        self.assertTrue(all(EXECUTIONS / 6 < each < EXECUTIONS / 2 for each in runs), runs)
        self.assertEqual(self.merge(1, 2)["reasons"], ["shard 3 of 3 is missing"])
        # The first stops before the shards part ways, and the second after.
        for limit in ("50", "700"):
            self.shard(3, 3, *DPOR, "--resume", "--max-runs", limit)
            self.assertEqual(self.merge(1, 2, 3)["verdict"], "inconclusive")
            self.assertIn("--max-runs", self.report()["reasons"][0])
        self.shard(3, 3, *DPOR, "--resume")
        self.assert_exact(self.merge(3, 1, 2))

    def test_other_strategies(self) -> None:
        self.build()
        for strategy in ("auto", "flip"):
            for number in (1, 2):
                self.shard(number, 2, "--strategy", strategy)
            report = self.merge(1, 2)
            self.assertEqual((report["verdict"], report["stats"]["exhaustive_executions"]), ("verified", EXECUTIONS))

    def test_more_shards_than_work(self) -> None:
        self.build("-DN=2")
        for number in (1, 2):
            self.shard(number, 2, *DPOR)
        report = self.merge(1, 2)
        self.assertEqual((report["verdict"], report["stats"]["executions"]), ("verified", 8))

    def test_a_late_race_is_counted_once_and_replays_without_the_shards(self) -> None:
        self.build("-DLATE_RACE")
        for number in (1, 2):
            self.shard(number, 2, *DPOR)
        report = self.merge(1, 2, status=1)
        self.assertEqual((kinds(report), report["reasons"]), (["data-race"], []))
        self.assertEqual(report["stats"]["exhaustive_executions"], EXECUTIONS + 3)
        for number in (1, 2):
            shutil.rmtree(self.folder / f"shard-{number}")
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)

    def test_folders_that_do_not_belong_together(self) -> None:
        self.build("-DN=2")
        self.shard(1, 2)
        self.refuses("merge", "shard-1", "shard-1", saying="shard 1 is there twice")
        self.refuses("merge", "shard-1", "nowhere", saying="not the output folder of a check with --shard")
        self.refuses("merge", "shard-1", "--out", "shard-1", saying="choose another --out")
        for count, words in ((3, ()), (2, ("--depth", "1"))):
            self.shard(2, count, *words)
            self.refuses("merge", "shard-1", "shard-2", saying="different options")
        self.build("-DN=3")
        self.shard(2, 2)
        self.refuses("merge", "shard-1", "shard-2", saying="different programs")

    def test_states_of_format_1_still_merge(self) -> None:
        """They are of a program with ten branches on inputs, which fails on line 7 if it takes them all."""
        for number in (1, 2):
            sample = ROOT / f"tests/engine/samples/shard-{number}-of-2.state"
            self.write(f"shard-{number}/search.state", sample.read_bytes())
        report = self.merge(1, 2, status=1)
        self.assertEqual((kinds(report), report["reasons"], report["stats"]["executions"]), (["assertion"], [], 1024))
        self.assertEqual(report["findings"][0]["locations"][0]["line"], 7)
