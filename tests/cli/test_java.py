"""JUnit's kinds of test, and Java's files at their worst."""

import os
import re
import unittest
import zipfile
from pathlib import Path
from unittest import mock

from support import BUILD, HEDDLE, PROGRAMS, ROOT, InFolder

MEGABYTE = 1 << 20
FAILING = """public class Bank {
    static int same(int x) { return x; }
    public static void main(String[] words) { assert same(1) == 2; }
}
"""
SIDE_FILE = b"\0\5\x16\7" + bytes(78)
needs_java = unittest.skipUnless((BUILD / "lib/heddle/heddle-runner.jar").exists(), "built without Java")


@needs_java
class Junit(InFolder):
    def setUp(self) -> None:
        super().setUp()
        # These searches are over before the JVM's optimising compiler would pay.
        self.enterContext(mock.patch.dict(os.environ, JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1"))

    def test_every_test_is_listed_with_its_verdict(self) -> None:
        source = PROGRAMS / "Suite.java"
        report = self.check(source, "-j", "1", "--keep-going", "--time", "1h", verdict="bug")
        expected = dict(re.findall(r" (\w+_(bug|verified|inconclusive))\(", source.read_text()))
        self.assertEqual({test["name"].split(".")[-1]: test["verdict"] for test in report["tests"]}, expected)

    def test_a_filter_picks_tests(self) -> None:
        report = self.check(PROGRAMS / "Suite.java", "-j", "1", "--filter", "*$Four.*_verified", verdict="verified")
        self.assertTrue(report["tests"])

    def test_an_interleaving_leaves_out_the_steps_of_junit(self) -> None:
        self.write("LateTest.java", """class LateTest {
            static volatile boolean done;
            @org.junit.jupiter.api.BeforeAll static void start() { new Thread(() -> done = true).start(); }
            @org.junit.jupiter.api.Test void isFirst() { org.junit.jupiter.api.Assertions.assertFalse(done); }
        }""")
        done = self.heddle("check", "LateTest.java", "-j", "1", status=1)
        rows = done.stdout.split("Interleaving\n")[1].split("\n\n")[0].splitlines()
        self.assertEqual([row for row in rows if "LateTest.java:" not in row], ["            -- preempted --"])
        trace = self.heddle("replay", "heddle-out/witnesses/test-failure-1.json", "--trace", status=1).stdout
        self.assertRegex(trace, r"#\d+ T0 read (?!.* at=)", "JUnit took no step of its own")
        self.assertRegex("\n".join(rows), r"(?s)create thread 1.*read LateTest\.done = true")

    def test_class_whose_superclass_is_missing_is_listed(self) -> None:
        source = self.write("Tests.java", """class Gone {}
            class FirstTest { @org.junit.jupiter.api.Test void passes() {} }
            class SecondTest extends Gone { @org.junit.jupiter.api.Test void passes() {} }""")
        self.run_command("javac", "-cp", "/usr/share/java/junit-jupiter-api.jar", "-d", "classes", source)
        (self.folder / "classes/Gone.class").unlink()
        report = self.check("classes", "-j", "1", verdict="inconclusive")
        self.assertIn("the class path lacks Gone", " ".join(report["reasons"]))


@needs_java
class Released(InFolder):
    def test_witnesses_of_the_first_release_replay(self) -> None:
        samples = ROOT / "tests/engine/samples"
        for name, kind in [("Handled", "assertion"), ("Starved", "deadlock")]:
            with self.subTest(name):
                self.copy(samples / f"{name}.java")
                done = self.heddle("replay", samples / f"witness-1-{name.lower()}.json", status=1)
                self.assertIn(f"{kind}: ", done.stdout)


@needs_java
class Races(InFolder):
    def test_further_races_behind_one_line_are_listed(self) -> None:
        self.write("Digits.java", """public class Digits {
            public static void main(String[] words) {
                var digits = new java.util.ArrayList<Integer>();
                new Thread(() -> digits.add(1)).start();
                digits.add(2);
            }
        }""")
        report = self.check("Digits.java", "-j", "1", verdict="bug")
        message = report["findings"][0]["message"]
        self.assertRegex(message, r" of ArrayList\S*\.modCount; these lines also race on .*ArrayList\.size")

    def test_each_class_of_a_library_has_a_finding_of_its_own(self) -> None:
        library = self.write("Shop.java", """public class Shop {
            static class Line { int count; }
            static final Line LINE = new Line();
            static int visits;
            public static void buy() { visits++; LINE.count++; Stock.take(); }
        }
        class Stock {
            static final java.util.Map<String, Integer> TAKEN = new java.util.HashMap<>();
            static void take() { TAKEN.put("tea", 1); }
        }""")
        self.run_command("javac", "-d", "library", library)
        self.write("Buyers.java", """public class Buyers {
            public static void main(String[] words) { new Thread(Shop::buy).start(); Shop.buy(); }
        }""")
        findings = self.check("Buyers.java", "-cp", "library", "-j", "1", verdict="bug")["findings"]
        self.assertEqual([re.findall(r"belongs to (\w+)", each["message"]) for each in findings], [["Shop"], ["Stock"]])
        self.assertIn("also race on Shop$Line.count", findings[0]["message"])
        self.assertNotEqual(findings[0]["fingerprint"], findings[1]["fingerprint"])
        replayed = self.heddle("replay", Path("heddle-out") / findings[1]["witness"], status=1)
        self.assertIn("belongs to Stock", replayed.stdout)


@needs_java
class Files(InFolder):
    def sound_class(self) -> bytes:
        self.run_command("javac", "-d", "classes", self.write("Bank.java", FAILING))
        return (self.folder / "classes/Bank.class").read_bytes()

    def jar(self, members: dict[str, bytes], name: str = "bank.jar") -> Path:
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for member, contents in members.items():
                archive.writestr(member, contents)
        return self.folder / name

    def refuses_in_one_line(self, file: Path, saying: str) -> None:
        done = self.heddle("check", file, status=2)
        self.assertIn(saying, done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)

    def test_source_with_accents_and_capitals_needs_no_locale(self) -> None:
        source = self.write("Übung/Bank.JAVA", FAILING)
        done = self.run_command(HEDDLE, "check", "-j", "1", source, status=1, env=os.environ | {"LC_ALL": "C"})
        self.assertIn("Übung/Bank.JAVA:3", done.stdout)

    def test_side_files_of_macos_are_ignored(self) -> None:
        members = {"Bank.class": self.sound_class(), "__MACOSX/._Bank.class": SIDE_FILE, "._Bank.class": SIDE_FILE}
        self.write("libs/._library.jar", SIDE_FILE)
        self.check(self.jar(members, "BANK.JAR"), "-j", "1", "--class-path", "libs/*", verdict="bug")

    def test_huge_files_are_refused(self) -> None:
        self.refuses_in_one_line(self.jar({"Bank.class": bytes(17 * MEGABYTE)}), "limit of 16 MB")
        os.truncate(self.write("huge.jar", ""), 2049 * MEGABYTE)
        self.refuses_in_one_line(self.folder / "huge.jar", "limit of 2048 MB")

    def test_damaged_jars_are_refused(self) -> None:
        sound = self.sound_class()
        for members in ({"META-INF/MANIFEST.MF": b"no colon\n", "Bank.class": sound},
                        {"Bank.class": sound.replace(b"\0\x10java/lang/Object", b"\0\4Bank")},
                        {"Bank.class": sound.replace(b"(I)I", b"(Q)I")},
                        {"Bank.class": sound[:len(sound) // 2]}):
            self.refuses_in_one_line(self.jar(members), "is damaged")
