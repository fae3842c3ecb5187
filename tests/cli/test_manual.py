"""The manual says what heddle does."""

import os
import re
import shutil
from pathlib import Path

from support import BUILD, ROOT, InFolder


def essentials(text: str) -> list[str]:
    """The lines of some output, without what may differ between equally good searches."""
    text = re.sub(r"^Interleaving\n(  .*\n)+", "Interleaving\n", text, flags=re.MULTILINE)
    text = re.sub(r"[\d,]+ runs? in [\d.]+ s(, \d+)?", "N runs", text)
    return [line.rstrip() for line in re.sub(r"thread \d+", "thread N", text).splitlines() if line.strip()]


def anchors(page: Path) -> set[str]:
    """What may follow `#` in a link to this page, as GitHub names the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(InFolder):
    def test_the_commands_print_what_the_pages_show(self) -> None:
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        environment = os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
        for page in ("README.md", "docs/tutorial.md", "docs/weak-memory.md", "docs/sleeps.md", "docs/faults.md"):
            sessions = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
            steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
            self.assertTrue(steps, page)
            for command, shown in steps:
                with self.subTest(command):
                    done = self.run_command("bash", "-c", command, status=None, env=environment)
                    self.assertIn(done.returncode, (0, 1), done.stderr)
                    pattern = "".join("(.*\n)*" if line.strip() == "..." else re.escape(line) + "\n"
                                      for line in essentials(shown))
                    self.assertRegex("".join(line + "\n" for line in essentials(done.stdout)), rf"\A{pattern}\Z")

    def test_each_option_is_everywhere(self) -> None:
        reference = (ROOT / "docs/options.md").read_text()
        page = self.heddle("manual", status=0).stdout.replace("\\-", "-")
        self.write("heddle.bash", self.heddle("completion", status=0).stdout)
        for command in ("check", "replay", "merge"):
            text = self.heddle(command, "--help", status=0).stdout
            options = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) - {"--help"}
            self.assertGreater(len(options), 1)
            self.assertEqual(options, set(self.complete(command, "--")))
            for option in options:
                self.assertRegex(reference, rf"`{option}[ `]")
                self.assertIn(option, page)
        self.assertEqual(self.complete("check", "--order", "d"), ["dfs"])
        self.assertEqual(self.complete("re"), ["replay"])

    def complete(self, *words: str) -> list[str]:
        script = 'source heddle.bash; COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _heddle; echo "${COMPREPLY[@]}"'
        return self.run_command("bash", "-c", script, "heddle", *words).stdout.split()

    def test_version(self) -> None:
        self.assertRegex(self.heddle("--version", status=0).stdout, r"\Aheddle \d+\.\d+\.\d+\n\Z")

    def test_links_lead_somewhere(self) -> None:
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name} links to {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name} links to {path}#{anchor}")

    def test_the_readme_lists_each_page(self) -> None:
        readme = (ROOT / "README.md").read_text()
        for page in ROOT.glob("docs/*.md"):
            self.assertIn(f"](docs/{page.name})", readme)
