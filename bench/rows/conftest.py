"""YAML Deployments and the ten checks, against conftest with the same checks in Rego."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import programs

from bench import manifests, measure
from bench.figure import Figure
from bench.measure import Samples
from bench.session import Command, Failed, Session, require_same


def many_files(session: Session) -> Iterator[Figure]:
    count = session.size(2000)
    for index in range(count):
        session.write(f"files-{count}/{index:04}.yaml", [manifests.deployment(index)])
    ours, theirs, messages = _compare(session, session.folder / f"files-{count}", rounds=5)
    if len(messages) != len(manifests.FAULTS):
        raise Failed(f"the files should fail each of the checks, but fail only {sorted(messages)}")
    notes = [f"usher: {ours.per(count)} a file", f"conftest: {theirs.per(count)}"]
    title = f"{count:,} YAML Deployments, against conftest"
    yield Figure(title, measure.ratio(theirs, ours), "×", notes, at_least=65, goal=150)


def one_file(session: Session) -> Iterator[Figure]:
    ours, theirs, _ = _compare(session, session.write("one.yaml", [manifests.deployment(0)]), 51)
    notes = [f"usher: {ours}", f"conftest: {theirs}"]
    title = "one Deployment from process start, against conftest"
    yield Figure(title, measure.ratio(theirs, ours), "×", notes, at_least=18, goal=30)


def _compare(session: Session, path: Path, rounds: int) -> tuple[Samples, Samples, set[str]]:
    """usher's times, conftest's, and the messages that both gave."""
    usher = session.check_command(path, manifests.CHECKS)
    conftest: Command = [programs.install("conftest", "conftest=0.68.0") / "conftest", "test"]
    conftest += ["--policy", manifests.REGO_CHECKS, "--output", "json", path]
    our_verdicts = {
        row["file"]: (row["allowed"], sorted(v["message"] for v in row.get("violations", [])))
        for row in measure.verdicts_of(usher)
    }
    their_verdicts = {
        row["filename"]: ("failures" not in row, sorted(f["msg"] for f in row.get("failures", [])))
        for row in json.loads(measure.output_of(conftest))
    }
    require_same("conftest", their_verdicts, our_verdicts)
    ours, theirs = measure.cpu_in_turns(session.rounds(rounds), usher, conftest)
    return ours, theirs, {message for _, said in our_verdicts.values() for message in said}
