"""The complete strategies under `--sleeps order` and `--faults`, against the brute force of timed_programs.py.

HEDDLE_SEEDS=FIRST-LAST tries other programs.
"""

import os
import re

from support import BUILD, InFolder, kinds
from timed_programs import PRELUDE, generate, source_of

FIRST, LAST = map(int, os.environ.get("HEDDLE_SEEDS", "1-12").split("-"))
SEARCHES = (("graph",), ("dpor",), ("flip",), ("dpor", "--preemptions", "99"))
FAULTS = 1


class TimedOracle(InFolder):
    def test_each_outcome_and_no_other(self) -> None:
        source, cases, can_stick = PRELUDE, "", {}
        for seed in range(FIRST, LAST + 1):
            routines, outcomes, can_stick[seed] = generate(seed, FAULTS)
            source += source_of(seed, routines, outcomes)
            cases += f"  case {seed}: return program_{seed}();\n"
        source += f"int main(int count, char **words) {{\n  switch (atoi(words[1])) {{\n{cases}  }}\n}}\n"
        self.run_command(BUILD / "bin/heddle-cc", "-w", self.write("programs.c", source), "-o", "programs")
        for seed, sticks in can_stick.items():
            lines = enumerate(source.splitlines(), 1)
            wanted = {number: line for number, line in lines if f"outcome of {seed}:" in line}
            for search in SEARCHES:
                with self.subTest(seed=seed, search=search):
                    self.compare(seed, search, wanted, sticks)

    def compare(self, seed: int, search: tuple[str, ...], wanted: dict[int, str], can_stick: bool) -> None:
        report = self.check("programs", "--sleeps", "order", "--faults", str(FAULTS), "--fault", "allocation",
                            "-j", "1", "--keep-going", "--strategy", *search, "--", str(seed),
                            verdict="bug" if can_stick else "verified")
        self.assertLessEqual(set(kinds(report)), {"deadlock", "hang"})
        self.assertEqual(report["reasons"], [])
        reached = {int(line) for line in re.findall(r"DA:(\d+),1", (self.out / "coverage.info").read_text())}
        self.assertEqual([line for number, line in wanted.items() if number not in reached], [])
