"""Runs the named rows, or all. Fails if verdicts differ or a floor is missed."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.programs import InstallError

from bench.figure import Figure
from bench.rows import (
    api_server,
    conftest,
    cosign,
    editor,
    mutation,
    opa,
    scale,
    stages,
    webhook_memory,
)
from bench.session import USHER, Failed, Session, Skipped

ROWS: dict[str, Callable[[Session], Iterator[Figure]]] = {
    "stages": stages.each_stage,
    "library": api_server.library,
    "no-policies": api_server.no_policies,
    "mutation": mutation.ten_mutations,
    "files": conftest.many_files,
    "start": conftest.one_file,
    "webhook": opa.reviews,
    "verify": cosign.one_bundle,
    "editor": editor.diagnostics,
    "stream": scale.memory_of_a_stream,
    "cores": scale.two_cores,
    "objects": scale.more_objects,
    "policies": scale.more_policies,
    "lists": scale.longer_lists,
    "unmatched": scale.unmatched_policies,
    "memory": webhook_memory.under_load,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="leave the inputs here, and print the commands"
    )
    parser.add_argument(
        "--quick",
        action="store_true",
        help="small inputs and one round: checks the verdicts, but not the floors",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    if not USHER.is_file():
        parser.error(f"there is no {USHER}; run make, or set USHER")
    return arguments


def run_rows(names: list[str], session: Session) -> int:
    faults, skipped = [], []
    for name in names:
        print(f"== {name}", flush=True)
        try:
            for figure in ROWS[name](session):
                print(figure.render(), flush=True)
                if not figure.holds and not session.quick:
                    faults.append(f"{name}: missed the floor: {figure.title}")
        except Skipped as reason:
            print(f"skipped: {reason}")
            skipped.append(name)
        except (Failed, InstallError) as failure:
            print(f"FAILED: {failure}")
            faults.append(f"{name}: failed")
    success = "The verdicts are right." if session.quick else "Every floor that was measured holds."
    print("", *(faults or [success]), sep="\n")
    if skipped:
        print(f"Skipped: {', '.join(skipped)}.")
    return 1 if faults else 0


def main() -> int:
    arguments = parse_arguments()
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="usher-bench-") as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        session = Session(folder, arguments.quick, shows_commands=arguments.keep is not None)
        status = run_rows(arguments.rows or list(ROWS), session)
    print(f"Took {time.monotonic() - started:.0f} s.")
    return status


if __name__ == "__main__":
    sys.exit(main())
