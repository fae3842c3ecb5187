#!/usr/bin/env python3
"""heddle's compilers against clang, both with -O2 -g -c.

    compiling.py [OPTION...] FILE...     for sources of your own; each option is one word, as in -Iinclude
"""

import sys
import tempfile
from pathlib import Path

from measuring import HEDDLE, ROOT, WORKLOADS, Command, measure_in_turn

GOOGLE_TEST = Path("/usr/src/googletest/googletest")
DOCTEST = Path("/usr/include/doctest/doctest.h")
DOCTEST_MAIN = """#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
TEST_CASE("sum") { CHECK(1 + 1 == 2); }
"""


def compare(scratch: Path, source: Path, options: list[str], tries: int) -> tuple[float, float]:
    """Prints a line, and returns the CPU seconds of clang and of heddle."""
    clang, heddle = ("clang-19", "heddle-cc") if source.suffix == ".c" else ("clang++-19", "heddle-c++")
    arguments: Command = ["-O2", "-g", "-w", "-idirafter", ROOT / "include", *options, "-c", source,
                          "-o", scratch / "object.o"]
    theirs, ours = measure_in_turn([[clang, *arguments], [HEDDLE.with_name(heddle), *arguments]], tries)
    print(f"{source.name}: clang {theirs.cpu:.2f} s, heddle {ours.cpu:.2f} s, {ours.cpu / theirs.cpu:.2f} times",
          flush=True)
    return theirs.cpu, ours.cpu


def compiling(scratch: Path) -> None:
    """heddle's compilers against clang, on small programs, GoogleTest's source and a doctest file."""
    for source in (WORKLOADS / "cas_stack.c", WORKLOADS / "long_concrete.c"):
        compare(scratch, source, [], tries=7)
    compare(scratch, ROOT / "examples/bank/account_test.cpp", ["-std=c++20"], tries=1)
    if GOOGLE_TEST.exists():
        compare(scratch, GOOGLE_TEST / "src/gtest.cc", [f"-I{GOOGLE_TEST}", f"-I{GOOGLE_TEST}/include"], tries=1)
    else:
        print(f"GoogleTest's source is missing: there is no {GOOGLE_TEST}")
    if DOCTEST.exists():
        (scratch / "doctest.cpp").write_text(DOCTEST_MAIN)
        compare(scratch, scratch / "doctest.cpp", [], tries=1)
    else:
        print(f"doctest is missing: there is no {DOCTEST}")


def main() -> None:
    options = [word for word in sys.argv[1:] if word.startswith("-")]
    sources = [Path(word) for word in sys.argv[1:] if not word.startswith("-")]
    if not sources:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        times = [compare(Path(scratch), source, options, tries=1) for source in sources]
    theirs, ours = map(sum, zip(*times))
    print(f"all: clang {theirs:.2f} s, heddle {ours:.2f} s, {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
