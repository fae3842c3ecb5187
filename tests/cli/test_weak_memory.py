"""Weak memory, as its options, witnesses and reports show it."""

import json
from xml.etree import ElementTree

from support import ADD_ALL, BUILD, PROGRAMS, ROOT, InFolder, Json, kinds

PUBLISH = ROOT / "examples/publish.c"
WEAK = ROOT / "tests/cases/weak"
RELAXED = ("-DSTORE=memory_order_relaxed", "-DLOAD=memory_order_relaxed")
SC = ("--memory-model", "sc")
C11 = ("--memory-model", "c11")


def changes(report: Json) -> list[tuple[int, str, str]]:
    return [(each["line"], each["operation"], each["needed"]) for each in report["findings"][0]["stronger_orders"]]


class WeakMemory(InFolder):
    def witness(self) -> Json:
        witness: Json = json.loads((self.out / self.report()["findings"][0]["witness"]).read_text())
        return witness


class Options(WeakMemory):
    def test_the_default_depends_on_the_search(self) -> None:
        for words in ((), ("--strategy", "graph"), ("--strategy", "sample"), ("--without", "symmetry")):
            self.check(PUBLISH, *words, verdict="bug")
        for words in (SC, ("--strategy", "dpor"), ("--preemptions", "5")):
            self.assertIn("sequential consistency", self.check(PUBLISH, *words, verdict="verified")["assumptions"])

    def test_what_knows_only_sc_refuses_c11(self) -> None:
        for strategy in ("dpor", "flip", "egt", "guided", "interference"):
            self.refuses("check", PUBLISH, *C11, "--strategy", strategy, saying="knows only --memory-model sc")
        self.refuses("check", PUBLISH, *C11, "--preemptions", "1", saying="only with --memory-model sc")
        self.refuses("check", PUBLISH, "--memory-model", "tso", saying="one of sc, c11")

    def test_a_task_is_under_sc_unless_told_otherwise(self) -> None:
        self.copy(PUBLISH)
        self.write("a.yml", "format_version: '2.0'\ninput_files: publish.c\n"
                            "properties:\n  - property_file: unreach-call.prp\n")
        self.check("a.yml", verdict="verified")
        self.check("a.yml", *C11, verdict="bug")

    def test_a_resumed_search_keeps_its_model(self) -> None:
        for model, other, verdict in ((SC, C11, "verified"), (C11, SC, "bug")):
            self.check(PUBLISH, *model, "--max-runs", "1", verdict="inconclusive")
            self.refuses("check", PUBLISH, "--resume", *other, saying="the options have changed")
            self.check(PUBLISH, "--resume", verdict=verdict)
        explained = self.report()["findings"]
        self.assertEqual(self.check(PUBLISH, "--resume", verdict="bug")["findings"], explained)

    def test_shards(self) -> None:
        self.run_command(BUILD / "bin/heddle-cc", PUBLISH, "-o", "program")
        for number, words in ((1, ()), (2, ()), (2, SC), (2, ("--without", "symmetry"))):
            self.heddle("check", "program", "--shard", f"{number}/2", "--out", f"shard-{number}", *words, status=None)
            if words:
                self.refuses("merge", "shard-1", "shard-2", saying="different options")
            elif number == 2:
                self.heddle("merge", "shard-1", "shard-2", status=1)
                self.heddle("replay", self.out / self.report()["findings"][0]["witness"], status=1)


class Explanations(WeakMemory):
    def test_in_each_format(self) -> None:
        terminal = self.heddle("check", PUBLISH, status=1).stdout
        load = {"file": str(PUBLISH), "line": 29, "thread": 0, "action": "read result = 0"}
        store = {"file": str(PUBLISH), "line": 19, "thread": 1, "action": "write result = 42"}
        self.assertEqual(self.report()["findings"][0]["stale_steps"], [load | {"saw": None, "missed": store}])
        self.assertEqual(changes(self.report()), [(20, "store", "release"), (28, "load", "acquire")])
        junit = ElementTree.parse(self.out / "junit.xml").findtext("testsuite/testcase/failure", "")
        sarif = json.loads((self.out / "report.sarif").read_text())["runs"][0]["results"][0]["message"]["text"]
        replayed = self.heddle("replay", self.out / "witnesses/assertion-1.json", status=1).stdout
        for text in (terminal, junit, sarif, replayed):
            self.assertIn("missed thread 1's write result = 42 at publish.c:19", text)
            self.assertIn("load: relaxed -> acquire", text)

    def test_fences_are_rows_and_can_be_too_weak(self) -> None:
        terminal = self.heddle("check", WEAK / "store_buffering.c", *RELAXED, "-DFENCE=memory_order_acq_rel",
                               status=1).stdout
        self.assertEqual(terminal.count("acq_rel fence"), 2, terminal)
        self.assertEqual(changes(self.report()), [(21, "fence", "seq_cst")])

    def test_a_store_that_goes_before_an_earlier_one(self) -> None:
        terminal = self.heddle("check", WEAK / "both_first_writes_win.c", "-DORDER=memory_order_release",
                               status=1).stdout
        self.assertIn("took effect before", terminal)
        self.assertNotRegex(terminal, r"\d  +read cell")
        self.assertEqual(changes(self.report()), [(14, "store", "seq_cst"), (15, "store", "seq_cst")])

    def test_a_race_that_orders_would_end(self) -> None:
        program = PROGRAMS / "weak_races.c"
        self.assertEqual(changes(self.check(program, "-DPART=flag", verdict="bug")),
                         [(15, "store", "release"), (16, "load", "acquire")])
        self.assertEqual(changes(self.check(program, "-DPART=count", verdict="bug")),
                         [(24, "read-modify-write", "acq_rel")])
        self.assertNotIn("stronger_orders", self.check(program, "-DPART=unrelated", verdict="bug")["findings"][0])

    def test_only_orders_that_the_user_can_choose(self) -> None:
        for level in ("-O0", "-O2"):
            words = (PROGRAMS / "use_count.cpp", level)
            self.assertNotIn("stronger_orders", self.check(*words, verdict="bug")["findings"][0])
            self.assertEqual(changes(self.check(*words, "-DFLAG", verdict="bug")),
                             [(17, "compare-exchange", "release"), (20, "load", "acquire")])


class Witnesses(WeakMemory):
    def test_only_weak_memory_needs_format_2(self) -> None:
        self.check(ADD_ALL, "--strategy", "graph", verdict="bug")
        self.assertEqual(self.witness()["format"], 1)
        self.check(PUBLISH, verdict="bug")
        self.assertEqual(self.witness()["format"], 2)

    def test_a_witness_of_format_2_still_replays(self) -> None:
        self.copy(PUBLISH)
        self.assertIn("(stale)", self.heddle("replay", ROOT / "tests/engine/samples/witness-2.json", status=1).stdout)

    def test_shrinking_leaves_only_the_stale_reads_that_matter(self) -> None:
        for words in (("graph",), *(("sample", "--seed", seed) for seed in "123")):
            for option, needed in (("-DNEEDS_STALE=0", 0), ("-DNEEDS_STALE=1", 1)):
                with self.subTest(words=words, option=option):
                    report = self.check(PROGRAMS / "stale_noise.c", option, "--strategy", *words, verdict="bug")
                    self.assertEqual(len(report["findings"][0].get("stale_steps", [])), needed)
                    self.assertEqual(self.witness()["format"], 1 + needed)

    def test_after_the_fix_the_stale_read_is_no_finding(self) -> None:
        self.copy(PUBLISH)
        self.check("publish.c", verdict="bug")
        kept = self.write("kept.json", json.dumps(self.witness()))
        self.assertEqual(self.check("publish.c", "--witness", kept, verdict="bug")["stats"]["runs"], 1)
        self.check("publish.c", "--witness", kept, *SC, verdict="verified")
        self.write("publish.c", "#define ORDERED\n" + PUBLISH.read_text())
        replayed = self.heddle("replay", kept, status=0).stdout
        self.assertIn("forbids the stale reads", replayed)
        self.assertNotIn("seen == 42", replayed)
        report = self.check("publish.c", "--witness", kept, verdict="verified")
        self.assertEqual(report["coverage"], self.check("publish.c", verdict="verified")["coverage"])

    def test_generated_tests_replay(self) -> None:
        report = self.check(PUBLISH, "--ignore", "assertion", verdict="verified")
        self.assertEqual((kinds(report), report["coverage"]["uncovered"]), ([], []))
        for test in report["generated_tests"]:
            self.heddle("replay", self.out / test, status=0)

    def test_in_gdb(self) -> None:
        self.check(PUBLISH, verdict="bug")
        words = [word for command in ("print seen", "print result", "kill", "quit") for word in ("--ex", command)]
        text = self.heddle("replay", self.out / "witnesses/assertion-1.json", "--gdb", *words, status=1).stdout
        self.assertIn("$1 = 0\n$2 = 42\n", text)
