"""Runs an instrumented usher on usual work, and writes the profile that `make tuned` builds with.

python3 -m bench.train PROGRAM PROFILE
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml
from harness import ROOT

from bench import manifests
from bench.session import Command, Session

# Past those that the benchmarks use.
_NUMBERS = range(100_000, 100_600)


def workloads(session: Session) -> Iterator[Command]:
    texts = [manifests.deployment(number) for number in _NUMBERS]
    for number, text in zip(_NUMBERS, texts, strict=True):
        session.write(f"files/{number}.yaml", [text])
    # Every check fails on these, as many do when a policy library meets real manifests.
    for old, new in manifests.FAULTS:
        texts = [text.replace(old, new) for text in texts]
    faulty = session.write_json("faulty.json", (yaml.load(t, yaml.CSafeLoader) for t in texts))
    reviews = session.write_json("reviews.json", map(manifests.pod_review, _NUMBERS))
    files, examples = session.folder / "files", ROOT / "examples"

    for path in (files, faulty, reviews):
        yield ["check", "-o", "jsonl", "--no-pods", "-p", manifests.CHECKS, path]
        yield ["check", "-p", manifests.CHECKS, "-p", examples / "policies", path]
    yield ["render", "-p", examples / "mutation/policy.yaml", files]
    yield ["test", examples]
    yield ["lint", examples / "policies", manifests.CHECKS]


def main() -> None:
    program, profile = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder) / "counts"
        environment = os.environ | {"USHER": str(program), "LLVM_PROFILE_FILE": f"{counts}/%m"}
        # Threads would lose each other's counts.
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for arguments in workloads(Session(Path(folder))):
            done = subprocess.run([program, *arguments], env=environment, capture_output=True)
            if done.returncode not in (0, 1):
                sys.exit(f"usher {arguments[0]} failed:\n{done.stderr.decode()}")
        # These reach every kind and every CEL function, which would otherwise be built for size.
        recorded = [sys.executable, "-m", "unittest", "-q", "tests/recorded_test.py"]
        subprocess.run(recorded, env=environment, cwd=ROOT, check=True)
        subprocess.run(["llvm-profdata-19", "merge", "--output", profile, counts], check=True)


if __name__ == "__main__":
    main()
