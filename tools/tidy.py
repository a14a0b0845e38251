#!/usr/bin/env python3
"""Runs clang-tidy on the release build's unity files, for the named modules or for all.

Most of clang-tidy's time goes on the standard headers, so a module at a time is many times
quicker than a file at a time. For named modules g++ also checks the syntax, which saves a build.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/release"


def commands(modules: list[str]) -> list[list[str]]:
    found = []
    for unit in json.loads((BUILD / "compile_commands.json").read_text()):
        if modules and not any(f"/src/{module}/" in unit["file"] for module in modules):
            continue
        quiet = ["--quiet", "--extra-arg=-Wno-unknown-warning-option"]
        config = f"--config-file={ROOT / '.clang-tidy'}"
        found.append(["clang-tidy-19", "-p", str(BUILD), config, *quiet, unit["file"]])
        if modules:
            found.append([*shlex.split(unit["command"]), "-fsyntax-only"])
    return found


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    for step in (["--preset=release"], ["--build", str(BUILD), "--target=usher_generated"]):
        subprocess.run(["cmake", *step], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, commands(sys.argv[1:])))) else 1


if __name__ == "__main__":
    sys.exit(main())
