#!/usr/bin/env python3
"""Prints src/base/printable_edges.inc: the code points that Go's %q leaves unescaped.

Reads Debian's unicode-data package, whose version must be the one that Go uses (15.0).
"""

import textwrap
from pathlib import Path

CATEGORIES = Path("/usr/share/unicode/extracted/DerivedGeneralCategory.txt")


def printable_codes() -> set[int]:
    codes = {ord(" ")}
    for line in CATEGORIES.read_text().splitlines():
        span, _, category = line.partition("#")[0].partition(";")
        if category.strip().startswith(tuple("LMNPS")):
            ends = [int(end, 16) for end in span.split("..")]
            codes.update(range(ends[0], ends[-1] + 1))
    return codes


def main() -> None:
    codes = printable_codes()
    edges = [code for code in range(0x110001) if (code in codes) != (code - 1 in codes)]
    print("// Written by tools/generate/printable_edges.py from Unicode 15.0.")
    print(textwrap.fill(" ".join(f"0x{edge:X}," for edge in edges), 100))


if __name__ == "__main__":
    main()
