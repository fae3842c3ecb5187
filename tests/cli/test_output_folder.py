"""heddle removes only files that it wrote, that are unchanged, and that the check does not read."""

import json
import os

from support import ADD_ALL, HEDDLE, InFolder

FUNCTION = "int sign(int x) { if (x < 0) return -1; return 1; }\n"
PASSING = "int main(void) { return 0; }\n"


class NothingIsLost(InFolder):
    def names(self, pattern: str) -> list[str]:
        return sorted(str(path.relative_to(self.out)) for path in self.out.glob(pattern))

    def test_unchanged_results_are_replaced(self) -> None:
        self.check(ADD_ALL, verdict="bug")
        report = self.check(self.write("a.c", PASSING), verdict="verified")
        self.assertEqual((self.names("witnesses"), self.names("set-aside*"), report["notes"]), ([], [], []))
        self.assertEqual(len(self.names("program/*")), 1)

    def test_the_inputs_of_the_check_stay(self) -> None:
        witness = self.out / self.check(ADD_ALL, verdict="bug")["findings"][0]["witness"]
        program = next(self.out.glob("program/*"))
        before = {path: path.read_bytes() for path in (witness, program)}
        sarif = (self.out / "report.sarif").read_bytes()
        (self.folder / "link").symlink_to(program)
        self.check("link", "--witness", witness.parent, "--warnings", self.out / "report.sarif", verdict="bug")
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        self.assertEqual((self.out / "set-aside-1/report.sarif").read_bytes(), sarif)

    def test_an_edited_test_stays_and_the_new_one_has_another_name(self) -> None:
        words = (self.write("sign.c", FUNCTION), "--entry", "sign")
        test = self.out / self.check(*words, verdict="verified")["generated_tests"][0]
        edited = test.read_text() + "/* mine */\n"
        test.write_text(edited)
        for _ in range(2):
            self.assertEqual(self.check(*words, verdict="verified")["generated_tests"], ["tests/generated-1.c"])
            self.assertEqual(test.read_text(), edited)
        self.assertIn("cc generated-1.c ", (self.out / "tests/generated-1.c").read_text())

    def test_an_edited_report_is_set_aside(self) -> None:
        self.write("a.c", PASSING)
        self.check("a.c", verdict="verified")
        for number in (1, 2):
            self.write("heddle-out/report.html", f"mine {number}")
            self.assertIn(f"set-aside-{number}", self.check("a.c", verdict="verified")["notes"][-1])
        self.assertEqual([(self.out / name).read_text() for name in self.names("set-aside*/*")], ["mine 1", "mine 2"])

    def test_a_folder_of_release_0_1_0_is_set_aside_whole(self) -> None:
        witness = self.check(ADD_ALL, verdict="bug")["findings"][0]["witness"]
        listing = self.out / ".heddle/written"
        names = {line.split()[0] for line in listing.read_text().splitlines()}
        listing.write_text("".join(name + "\n" for name in names))
        self.write("a.c", PASSING)
        for _ in range(2):
            self.check("a.c", verdict="verified")
        self.assertEqual((self.names("set-aside*"), self.names("witnesses")), (["set-aside-1"], []))
        self.assertTrue(all((self.out / "set-aside-1" / name).exists() for name in names))
        self.heddle("replay", self.out / "set-aside-1" / witness, status=1)

    def test_files_in_heddles_hidden_folder_stay(self) -> None:
        mine = [self.write(name, "mine") for name in (".heddle/notes.txt", ".heddle/workshop/notes.txt")]
        self.refuses("check", self.write("a.c", "int main( {"), "--out", ".", saying="does not compile")
        self.assertEqual([path.read_text() for path in mine], ["mine", "mine"])

    def test_files_with_the_names_of_heddles_folders(self) -> None:
        mine = [self.write(f"heddle-out/{name}", "mine") for name in ("program", "tests", "witnesses")]
        report = self.check(ADD_ALL, verdict="bug")
        self.assertEqual([path.read_text() for path in mine], ["mine"] * 3)
        self.assertTrue(all((self.out / test).exists() for test in report["generated_tests"]))
        witness = self.out / report["findings"][0]["witness"]
        self.assertIn("program-1/", json.loads(witness.read_text())["program"]["path"])
        self.heddle("replay", witness, status=1)

    def test_a_locked_folder_in_the_scratch_folder_is_removed(self) -> None:
        self.write("a.c", '#include <sys/stat.h>\nint main(void) { mkdir("private", 0); }')
        temporary = self.folder / "temporary"
        temporary.mkdir()
        as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
        self.run_command(*as_user, HEDDLE, "check", "a.c", env=os.environ | {"TMPDIR": str(temporary)})
        self.assertEqual(list(temporary.iterdir()), [])
