#!/usr/bin/env python3
"""Run clang-tidy on all cores: tidy.py BUILD-FOLDER FILE...

Nearly all of clang-tidy's time goes into the system headers, so files that are compiled alike are checked
together, as one translation unit. Where their private names clash, they are put in separate batches.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = ["clang-tidy-19", "--quiet", "--config-file=.clang-tidy"]
OWN_FILES = r"--header-filter=/(src|tests|bench|layers)/.*\.(hpp|cpp|h|c)$"
MAX_BATCH = 24

# The folder to compile in, the compiler and its options.
Setting = tuple[str, ...]


def setting_of(entry: dict[str, str]) -> Setting:
    words = shlex.split(entry["command"])
    options = [word for word in words[:words.index("-o")] if not word.startswith(("-O", "-W"))]
    return entry["directory"], *options, "-w"


def run(*command: str | Path, folder: str = ".") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def sources_of(entry: dict[str, str]) -> list[Path]:
    """CMake may have joined several files itself."""
    file = Path(entry["file"])
    names = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return [Path(name).resolve() for name in names]


def faults(setting: Setting, files: list[Path]) -> list[str]:
    folder, compiler, *options = setting
    with tempfile.NamedTemporaryFile("w", suffix=files[0].suffix) as unit:
        unit.write("".join(f'#include "{file}"  // NOLINT\n' for file in files))
        unit.flush()
        parsed = run(compiler, *options, "-fsyntax-only", "-ferror-limit=0", unit.name, folder=folder)
        if parsed.returncode == 0 or len(files) == 1:
            checked = run(*TIDY, OWN_FILES, unit.name, "--", *options)
            return [] if checked.returncode == 0 else [checked.stdout or checked.stderr]
    blamed = re.findall(r"^(.*?):\d+:\d+: error", parsed.stderr, re.MULTILINE)
    clashing = [file for file in files if str(file) in blamed]
    if len(clashing) in (0, len(files)):
        clashing = files[len(files) // 2:]
    return faults(setting, [file for file in files if file not in clashing]) + faults(setting, clashing)


def main() -> int:
    build = Path(sys.argv[1])
    entries = json.loads((build / "compile_commands.json").read_text())
    settings = {file: setting_of(entry) for entry in reversed(entries) for file in sources_of(entry)}
    files = sorted(Path(name).resolve() for name in sys.argv[2:])
    if unknown := [str(file) for file in files if file not in settings]:
        sys.exit(f"clang-tidy: no target compiles {', '.join(unknown)}")
    alike = defaultdict(list)
    for file in files:
        alike[settings[file]].append(file)
    batches = []
    for setting, group in alike.items():
        count = -(-len(group) // MAX_BATCH)
        batches += [(setting, group[first::count]) for first in range(count)]
    batches.sort(key=lambda batch: -len(batch[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        messages = []
        for found in pool.map(lambda batch: faults(*batch), batches):
            print("".join(found), end="", flush=True)
            messages += found
    print(f"clang-tidy: {len(files)} files, {len(messages)} batches with faults")
    return 1 if messages else 0


if __name__ == "__main__":
    sys.exit(main())
