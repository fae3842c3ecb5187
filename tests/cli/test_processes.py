"""Findings name signals and children, and the children of runs do not outlast them."""
import os
from pathlib import Path

from support import InFolder, processes_mentioning

HEADERS = "".join(f"#include <{name}.h>\n" for name in "heddle pthread signal sys/wait unistd".split())
# Each run forks, and leaves its child blocked. There are more runs than a test has time for.
ENDLESS_FORKS = """
  int ends[2];
  pipe(ends);
  if (fork() == 0) pause();
  usleep(1);
  for (int i = 0; i < 40; i++) if (heddle_range(0, 1)) dup(ends[0]);
"""


class Processes(InFolder):
    def program(self, body: str, before: str = "") -> Path:
        return self.write("main.c", f"{HEADERS}{before}\nint main(void) {{ {body} }}\n")

    def text_of_finding(self, body: str, before: str = "") -> str:
        return self.heddle("check", self.program(body, before), "--time", "5m", status=1).stdout

    def test_steps_name_the_signal(self) -> None:
        text = self.text_of_finding("signal(SIGALRM, forward); alarm(1); for (;;) pause();",
                                    "static void forward(int signal) { raise(SIGTERM); }")
        for words in ("timer sends SIGALRM", "receive SIGALRM", "send SIGTERM to itself", "killed by SIGTERM"):
            self.assertIn(words, text)

    def test_deadlock_says_what_each_process_waits_for(self) -> None:
        text = self.text_of_finding("if (fork() == 0) pause(); wait(0);")
        for words in ("fork thread 1", "thread 1 waits for a signal", "main waits for a child process"):
            self.assertIn(words, text)

    def most_held(self) -> tuple[int, int]:
        """The processes of the search, and the most descriptors or links to children that one of them has."""
        counts = []
        for process in processes_mentioning(str(self.folder)):
            try:
                links = Path(f"/proc/{process}/maps").read_text().count("/dev/zero")
                children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
                counts.append(max(len(os.listdir(f"/proc/{process}/fd")), links, len(children)))
            except OSError:
                continue
        return len(counts), max(counts, default=0)

    def test_children_do_not_pile_up_or_survive(self) -> None:
        search = self.start("check", self.program(ENDLESS_FORKS), "-j", "1", "--time", "1h")
        seen: set[int] = set()

        def has_seen_many_children() -> bool:
            seen.update(processes_mentioning(str(self.folder)))
            return len(seen) > 30

        self.wait_until(has_seen_many_children, "many runs have forked")
        processes, most = self.most_held()
        self.assertLess(processes, 10)
        self.assertLess(most, 64)
        search.kill()
        search.wait()
        self.wait_until(lambda: not processes_mentioning(str(self.folder)), "all processes have gone")
