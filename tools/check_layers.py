#!/usr/bin/env python3
"""Checks that a module includes only modules that it USES, directly or through another.

Also that these form no cycle, and that a public header includes only public headers.
"""

import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def listed(cmake_file: Path, keyword: str) -> set[str]:
    found = re.search(rf"\b{keyword}((?:\s+[a-z_]+)+)", cmake_file.read_text())
    return set(found[1].split()) if found else set()


def faults(folder: Path, allowed: set[str], allowed_in_tests: set[str]) -> list[str]:
    found = []
    for path in sorted([*folder.rglob("*.h"), *folder.rglob("*.cc")]):
        reach = allowed_in_tests if "test" in path.stem else allowed
        for number, line in enumerate(path.read_text().splitlines(), 1):
            included = re.match(r'#include "(\w+)/', line)
            if included and included[1] not in {"usher", *reach}:
                found.append(f"{path.relative_to(ROOT)}:{number}: may not include {included[1]}")
    return found


def main() -> int:
    files = {path.parent.name: path for path in ROOT.glob("src/*/CMakeLists.txt")}
    uses = {module: listed(path, "USES") for module, path in files.items()}
    reach: dict[str, set[str]] = {}
    for module in TopologicalSorter(uses).static_order():
        reach[module] = {module}.union(*(reach[used] for used in uses[module]))

    found = faults(ROOT / "include", set(), set())
    for module, path in files.items():
        in_tests = reach[module].union(*(reach[used] for used in listed(path, "TEST_USES")))
        found += faults(path.parent, reach[module], in_tests)
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
