#!/usr/bin/env python3
"""Run clang-tidy on each file, on all cores: tidy.py BUILD-FOLDER FILE...

A file that passed is not checked again until it, a header that it includes, its compile command or the
checks change.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"


def fingerprint(entry: dict[str, str], setup: bytes) -> str:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    preprocess = [*words[:output], *words[output + 2:], "-E", "-C", "-dD", "-w"]
    text = subprocess.run(preprocess, cwd=entry["directory"], capture_output=True).stdout
    return hashlib.sha256(setup + entry["command"].encode() + text).hexdigest()


def main() -> int:
    build = Path(sys.argv[1])
    entries = {Path(entry["file"]).resolve(): entry for entry in json.loads((build / "compile_commands.json").read_text())}
    passed = build / "tidy-passed"
    passed.mkdir(exist_ok=True)
    setup = subprocess.check_output([TIDY, "--version"]) + subprocess.check_output([TIDY, "--dump-config"])

    def is_clean(file: Path) -> bool:
        entry = entries.get(file.resolve())
        stamp = passed / fingerprint(entry, setup) if entry else None
        if stamp and stamp.exists():
            return True
        done = subprocess.run([TIDY, "--quiet", "-p", build, file], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        elif stamp:
            stamp.touch()
        return done.returncode == 0

    files = [Path(name) for name in sys.argv[2:]]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faulty = list(pool.map(is_clean, files)).count(False)
    print(f"clang-tidy: {len(files)} files, {faulty} with faults")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
