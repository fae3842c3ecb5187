"""A finding names its memory as the source does, and has the stack of each place that it involves."""

import json
import unittest
from pathlib import Path

from support import BUILD, PROGRAMS, InFolder, Json


def line_of(source: Path, mark: str) -> int:
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1) if line.endswith("// " + mark))


def stacks(finding: Json) -> dict[str, list[int]]:
    return {stack["title"]: [frame["line"] for frame in stack["frames"]] for stack in finding["stacks"]}


def by_memory(report: Json) -> dict[str, Json]:
    return {finding.get("memory", ""): finding for finding in report["findings"]}


class InC(InFolder):
    source = PROGRAMS / "named.c"

    def lines(self, *marks: str) -> list[int]:
        return [line_of(self.source, mark) for mark in marks]

    def fail_in(self, scenario: str) -> str:
        return self.heddle("check", self.source, "--ignore", "leak", "--", scenario, status=1).stdout

    def test_a_race_has_its_memory_and_both_stacks(self) -> None:
        shown = self.fail_in("race")
        races = by_memory(self.report())
        self.assertIn("world.grid[2][1]", races)
        race = races["world.nodes[3].next"]
        self.assertCountEqual(list(stacks(race).values())[:2],
                              [self.lines("store", "worker's race"), self.lines("store", "main's race")])
        self.assertIn("another thread's write of world.nodes[3].next", shown)
        self.assertIn("world.nodes[3].next", (self.out / "junit.xml").read_text())
        results = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"]
        result = next(each for each in results if "world.nodes[3].next" in each["message"]["text"])
        self.assertEqual([len(stack["frames"]) for stack in result["stacks"]], [2, 2, 1])

    def test_a_variable_length_array_ends_with_its_block(self) -> None:
        source = self.folder / "block.c"
        source.write_text("int main(int n, char** argv) { char* kept; { char text[n]; kept = text; } *kept = 0; }")
        self.assertIn("that is out of scope", self.heddle("check", source, status=1).stdout)

    def test_values_are_shown_by_their_types(self) -> None:
        self.fail_in("values")
        flows = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"][0]["codeFlows"][0]
        actions = [step["location"]["message"]["text"] for flow in flows["threadFlows"] for step in flow["locations"]]
        for action in ("level = 254", "slope = -2", "share = 0.5", f"top = &node(named.c:{self.lines('one')[0]})",
                       "top = &world.nodes[1]"):
            self.assertIn("write world." + action, actions)

    def test_a_use_after_free_has_the_allocation_and_the_free(self) -> None:
        self.fail_in("free")
        finding = self.report()["findings"][0]
        self.assertEqual(finding["memory"], f"node(named.c:{self.lines('one')[0]}).next")
        self.assertEqual(stacks(finding)["the memory was released by thread 1"], self.lines("free", "worker's free"))
        self.assertEqual(stacks(finding)["the memory was allocated by main"], self.lines("wrapper", "one"))

    def test_a_deadlock_says_who_holds_what(self) -> None:
        self.fail_in("cycle")
        found = stacks(self.report()["findings"][0])
        self.assertIn("main waits for world.locks[1], which thread 1 holds", found)
        self.assertIn("thread 1 waits for world.locks[0], which main holds", found)
        self.assertEqual(found["thread 1 took world.locks[1]"], self.lines("lock", "worker's first"))
        # main was alone then, so the run has no such step.
        self.assertEqual(found["main took world.locks[0]"], self.lines("lock", "main's first"))

        self.fail_in("reader")
        found = stacks(self.report()["findings"][0])
        self.assertIn("main waits for world.table_lock, which thread 1 holds", found)
        self.assertIn("thread 1 waits on world.ready, and nobody wakes it", found)


class InCpp(InFolder):
    def test_names_pass_through_the_standard_library(self) -> None:
        source = PROGRAMS / "named.cpp"
        races = by_memory(self.check(source, "--max-runs", "1", verdict="bug"))
        for name in ("pool.tasks_.size_", "jobs::Queue::made",
                     f"Pool(named.cpp:{line_of(source, 'shared')}).tasks_.slots_[2]",
                     f"Pool(named.cpp:{line_of(source, 'many')})[1].tasks_.size_",
                     f"Queue(named.cpp:{line_of(source, 'queues')})[1].size_"):
            self.assertIn(name, races)
        race = races["pool.results_._M_finish"]
        self.assertEqual({Path(frame["file"]) for stack in race["stacks"] for frame in stack["frames"]}, {source})
        self.assertEqual([lines[0] for lines in stacks(race).values()][:2], [line_of(source, "push")] * 2)


@unittest.skipUnless((BUILD / "lib/heddle/heddle-runner.jar").exists(), "built without Java")
class InJava(InFolder):
    def test_fields_and_locks_have_names_and_stacks(self) -> None:
        source = PROGRAMS / "Named.java"
        found = by_memory(self.check(source, verdict="bug"))
        account = f"Account(Named.java:{line_of(source, 'account')})"
        self.assertEqual(set(found), {account + ".balance", f"int(Named.java:{line_of(source, 'counts')})[2]",
                                      "Named.isOpen", ""})
        self.assertCountEqual(list(stacks(found[account + ".balance"]).values())[:2],
                              [[line_of(source, "store"), line_of(source, f"{whose} race")]
                               for whose in ("main's", "worker's")])
        deadlock = stacks(found[""])
        self.assertIn("thread 1 waits for Named.LEDGER, which main holds", deadlock)
        self.assertEqual(deadlock["thread 1 took " + account], [line_of(source, "worker's first")])
