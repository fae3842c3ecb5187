"""Wrong use gets exit status 2 and one message that names the cause, and destroys nothing."""

import json

from support import ADD_ALL, InFolder


class BadCommandLine(InFolder):
    def test_each_mistake_is_named(self) -> None:
        self.write("a.c", "int main(void) { return 0; }")
        self.write("notes.txt", "not a program")
        (self.folder / "folder.c").mkdir()
        for line, cause in {
            "": "heddle check FILE",
            "chek a.c": "chek",
            "check": "name the program",
            "check missing.c": "missing.c: No such file",
            "check folder.c": "not a file",
            "check notes.txt": "notes.txt is neither",
            "check a.c --no-such-option": "--no-such-option",
            "check a.c --strategy best": "flip",
            "check a.c --ignore races": "data-race",
            "check a.c --ignore leak --check leak": "both name leak",
            "check a.c --time soon": "30s",
            "check a.c --time 0": "30s",
            "check a.c --time": "--time",
            "check a.c --memory 0": "--memory",
            "check a.c --memory 2T": "500M or 2G",
            "check a.c --max-runs -1": "--max-runs takes",
            "check a.c --max-runs 99999999999999999999": "--max-runs takes",
            "check a.c -j 0": "-j takes",
            "check a.c --array n=3": "needs --entry",
            "check a.c --entry main --array n": "NAME=N",
            "check a.c --property unreach-call": "SV-COMP",
            "check a.c --target a.c": "FILE:LINE",
            "check a.c --target a.c:99": "has no code",
            "check a.c --gtest_filter=A.*": "GoogleTest",
            "check a.c -I": "-I needs a value",
            "check a.c --out a.c": "cannot write a.c",
            "check /bin/true": "heddle-cc",
            "check /bin/true -DX": "built already",
            "replay": "WITNESS",
            "replay missing.json": "missing.json: No such file",
        }.items():
            with self.subTest(line):
                self.refuses(*line.split(), saying=cause)


class BadProgram(InFolder):
    def test_does_not_compile(self) -> None:
        self.write("a.c", "int main(void) { return missing; }")
        self.refuses("check", "a.c", saying="does not compile:\na.c:1:25: error")

    def test_one_of_several_does_not_compile(self) -> None:
        self.write("a.c", "int main(void) { return 0; }")
        self.write("b.c", "int f(void) { return missing; }")
        self.refuses("check", "a.c", "b.c", saying="does not compile:\nb.c:1")

    def test_does_not_link(self) -> None:
        self.write("a.c", "int missing(void); int main(void) { return missing(); }")
        self.refuses("check", "a.c", saying="does not link")

    def test_has_no_main(self) -> None:
        self.write("a.c", "int f(void) { return 0; }")
        self.refuses("check", "a.c", saying="no main")

    def test_earlier_results_survive(self) -> None:
        witness = self.out / self.check(ADD_ALL, verdict="bug")["findings"][0]["witness"]
        self.write("a.c", "not C")
        self.refuses("check", "a.c", saying="does not compile")
        self.heddle("replay", witness, status=1)


class BadWitness(InFolder):
    def test_each_defect_is_named(self) -> None:
        path = self.out / self.check(ADD_ALL, verdict="bug")["findings"][0]["witness"]
        text = path.read_text()
        witness = json.loads(text)
        for name, (contents, cause) in {
            "empty": ("", "empty"),
            "cut off": (text[:len(text) // 2], "cut off"),
            "not JSON": (ADD_ALL.read_text(), "not JSON"),
            "foreign": ((self.out / "report.json").read_text(), "other kind of JSON"),
            "newer": (json.dumps(witness | {"format": 3}), "format 3"),
            "incomplete": (json.dumps(witness | {"schedule": None}), "'schedule' is missing"),
            "unknown thread": (json.dumps(witness | {"schedule": [[9, 0, 0]]}), "from 0 to 2"),
            "deep": ("[" * 100_000, "nested more than 16"),
            "huge": (" " * (65 << 20), "64 MiB"),
            "unfit": (json.dumps(witness | {"schedule": [[2, 0, 0]]}), "no longer fits"),
        }.items():
            with self.subTest(name):
                path.write_text(contents)
                self.refuses("replay", path, saying=cause)


class OutputFolder(InFolder):
    def test_only_heddles_own_files_are_removed(self) -> None:
        self.write("a.c", "int main(void) { return 0; }")
        mine = [self.write(f"heddle-out/{name}", "mine") for name in ("notes.txt", "witnesses/assertion-1.json")]
        witness = self.out / self.check(ADD_ALL, verdict="bug")["findings"][0]["witness"]
        self.assertTrue(witness.exists())
        self.check("a.c", verdict="verified")
        self.assertFalse(witness.exists())
        self.assertEqual([path.read_text() for path in mine], ["mine", "mine"])

    def test_a_foreign_report_is_not_replaced(self) -> None:
        mine = self.write("heddle-out/report.json", "mine")
        self.refuses("check", ADD_ALL, saying="not written by heddle")
        self.assertEqual(mine.read_text(), "mine")
