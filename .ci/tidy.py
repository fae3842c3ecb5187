#!/usr/bin/env python3
"""Run clang-tidy on all cores: tidy.py BUILD-FOLDER FILE...

Nearly all of clang-tidy's time goes into the system headers, so files that are compiled alike are checked
together, as one translation unit. Where their private names clash, they are put in separate batches. Only a
batch with a fault is checked file by file, so each message is one that clang-tidy gives for the file alone.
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
OWN_FILES = r"--header-filter=/(src|tests|bench|layers)/.*\.(hpp|cpp|c)$"
MAX_BATCH = 24

# The folder to compile in, the compiler and its options.
Setting = tuple[str, ...]


def setting_of(entry: dict[str, str]) -> Setting:
    words = shlex.split(entry["command"])
    options = [word for word in words[:words.index("-o")] if not word.startswith(("-O", "-W"))]
    return entry["directory"], *options, "-w"


def run(*command: str | Path, folder: str = ".") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def faults_alone(build: Path, files: list[Path]) -> list[str]:
    results = [run(*TIDY, "-p", build, file) for file in files]
    return [done.stdout or done.stderr for done in results if done.returncode != 0]


def faults(build: Path, setting: Setting, files: list[Path]) -> list[str]:
    if len(files) == 1:
        return faults_alone(build, files)
    folder, compiler, *options = setting
    with tempfile.NamedTemporaryFile("w", suffix=files[0].suffix) as unit:
        unit.write("".join(f'#include "{file}"  // NOLINT\n' for file in files))
        unit.flush()
        parsed = run(compiler, *options, "-fsyntax-only", "-ferror-limit=0", unit.name, folder=folder)
        if parsed.returncode == 0:
            checked = run(*TIDY, OWN_FILES, unit.name, "--", *options)
            return [] if checked.returncode == 0 else faults_alone(build, files)
    blamed = re.findall(r"^(.*?):\d+:\d+: error", parsed.stderr, re.MULTILINE)
    clashing = [file for file in files if str(file) in blamed]
    if len(clashing) in (0, len(files)):
        clashing = files[len(files) // 2:]
    return faults(build, setting, [file for file in files if file not in clashing]) + faults(build, setting, clashing)


def main() -> int:
    build = Path(sys.argv[1])
    entries = json.loads((build / "compile_commands.json").read_text())
    settings = {Path(entry["file"]).resolve(): setting_of(entry) for entry in reversed(entries)}
    files = sorted(Path(name).resolve() for name in sys.argv[2:])
    alike = defaultdict(list)
    for file in files:
        alike[settings.get(file, (str(file),))].append(file)
    batches = []
    for setting, group in alike.items():
        count = -(-len(group) // MAX_BATCH)
        batches += [(setting, group[first::count]) for first in range(count)]
    batches.sort(key=lambda batch: -len(batch[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        messages = [message for found in pool.map(lambda batch: faults(build, *batch), batches) for message in found]
    print("".join(messages) + f"clang-tidy: {len(files)} files, {len(messages)} with faults")
    return 1 if messages else 0


if __name__ == "__main__":
    sys.exit(main())
