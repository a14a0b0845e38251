"""What the rows of one run share."""

import json
import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Json

USHER = Path(os.environ.get("USHER") or ROOT / "build/release/usher").resolve()

Command = list[str | Path]


class Failed(Exception):
    """A program gave a wrong answer or none, so its time means nothing."""


class Skipped(Exception):
    """The row cannot be measured on this machine."""


@dataclass(frozen=True)
class Session:
    folder: Path
    quick: bool = False
    shows_commands: bool = False

    def size(self, full: int) -> int:
        return max(1, full // 20) if self.quick else full

    def rounds(self, full: int) -> int:
        return 1 if self.quick else full

    def write(self, name: str, parts: Iterable[str]) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            file.writelines(parts)
        return path

    def write_json(self, name: str, documents: Iterable[Json]) -> Path:
        compact = (json.dumps(document, separators=(",", ":")) for document in documents)
        return self.write(name, (f"{line}\n" for line in compact))

    def announce(self, command: Command) -> Command:
        if self.shows_commands:
            print(f"$ {shlex.join(map(str, command))}", flush=True)
        return command

    def check_command(self, manifests: Path | str, *state: Path) -> Command:
        sources: Command = [f"--policy={path}" for path in state]
        return self.announce([USHER, "check", "-o", "jsonl", "--no-pods", *sources, manifests])


def require_same(who: str, theirs: Mapping[str, object], ours: Mapping[str, object]) -> None:
    """Fails unless both have the same verdict on each of the same objects."""
    differing = sorted(name for name in {*theirs, *ours} if theirs.get(name) != ours.get(name))
    if differing:
        first = differing[0]
        raise Failed(
            f"{len(differing)} verdicts differ, such as that on {first}\n"
            f"  {who}: {theirs.get(first)}\n  usher: {ours.get(first)}"
        )
