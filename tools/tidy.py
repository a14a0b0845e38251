#!/usr/bin/env python3
"""Runs clang-tidy on the release build's unity files, for the named modules or for all.

Most of clang-tidy's time goes on the standard headers, so it gets several modules as one file.
For named modules g++ also checks the syntax, which saves a build.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/release"
UNITS_IN_A_BUNDLE = 7  # More take longer again, and gigabytes of memory.


@dataclass(frozen=True)
class Unit:
    file: str
    command: list[str]

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(self.command[1 : self.command.index("-o")])

    @property
    def has_main(self) -> bool:
        return "/CMakeFiles/usher_" not in self.file and "_test.dir/" not in self.file


def units_of(modules: list[str]) -> list[Unit]:
    return [
        Unit(entry["file"], shlex.split(entry["command"]))
        for entry in json.loads((BUILD / "compile_commands.json").read_text())
        if not modules or any(f"/src/{module}/" in entry["file"] for module in modules)
    ]


def bundles(units: list[Unit]) -> Iterator[list[Unit]]:
    alike = defaultdict(list)
    for unit in units:
        alike[unit.flags, unit.file if unit.has_main else ""].append(unit)
    for group in alike.values():
        for start in range(0, len(group), UNITS_IN_A_BUNDLE):
            yield group[start : start + UNITS_IN_A_BUNDLE]


def tidy_command(bundle: list[Unit], path: Path) -> list[str]:
    if len(bundle) > 1:
        path.write_text("".join(f'#include "{unit.file}"\n' for unit in bundle))
    file = str(path) if len(bundle) > 1 else bundle[0].file
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    return ["clang-tidy-19", *options, file, "--", *bundle[0].flags, "-Wno-unknown-warning-option"]


def commands(modules: list[str]) -> list[list[str]]:
    units = units_of(modules)
    largest_first = sorted(bundles(units), key=len, reverse=True)
    found = [tidy_command(bundle, BUILD / f"tidy_{i}.cc") for i, bundle in enumerate(largest_first)]
    return found + [[*unit.command, "-fsyntax-only"] for unit in units if modules]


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
