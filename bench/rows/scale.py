"""How the memory and time of `usher check` grow with its input, and fall with more cores."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench import manifests, measure, policies
from bench.figure import Figure, number
from bench.manifests import CHECKS
from bench.session import Command, Failed, Session, Skipped

# What counts as "about ten times as much" and as "next to nothing", given a machine's noise.
_ABOUT_TEN = 12
_NO_MORE = 1.2


def memory_of_a_stream(session: Session) -> Iterator[Figure]:
    count, output = session.size(1_000_000), session.folder / "stream.jsonl"
    pods = (manifests.small_pod(index).encode() for index in range(count))
    peak = measure.peak_megabytes(session.check_command("-", CHECKS), pods, output)
    with output.open("rb") as lines:
        _require_verdicts([b'"allowed":true' in line for line in lines], count)
    output.unlink()
    yield Figure(f"peak memory for {count:,} Pods on standard input", peak, " MB", at_most=100)


def two_cores(session: Session) -> Iterator[Figure]:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise Skipped("there is only one core")
    count = session.size(50_000)  # So that start-up, which takes one core, weighs little.
    command = _checked(session, _deployments(session, count), count, CHECKS)

    def on(*chosen: int) -> Command:
        return ["taskset", "--cpu-list", ",".join(map(str, chosen)), *command]

    one, two, twins = measure.in_turns(
        session.rounds(21),
        partial(measure.wall_time, on(cores[0])),
        partial(measure.wall_time, on(*cores)),
        partial(measure.wall_time, on(cores[0]), on(cores[1])),
    )
    ceiling = 2 * measure.ratio(one, twins)
    notes = [
        f"wall time: {one} on one core, {two} on two",
        f"two separate processes get {number(ceiling)}× out of these cores",
    ]
    title = f"two cores against one, on a stream of {count:,} Deployments"
    yield Figure(title, measure.ratio(one, two), "×", notes, at_least=1.7)


def more_objects(session: Session) -> Iterator[Figure]:
    counts = _tenfold(session, 10_000)
    commands = [_checked(session, _deployments(session, n), n, CHECKS) for n in counts]
    yield _growth(session, "Deployments", counts, commands)


def more_policies(session: Session) -> Iterator[Figure]:
    counts, objects = _tenfold(session, 5000), session.size(200)
    stream = _deployments(session, objects)
    commands = []
    for count in counts:
        state = policies.made_up(count, policies.on_deployments)
        path = session.write_json(f"policies-{count}.json", state)
        commands.append(_checked(session, stream, objects, CHECKS, path))
    yield _growth(session, f"policies, each on {objects} objects", counts, commands)


def longer_lists(session: Session) -> Iterator[Figure]:
    counts, objects = _tenfold(session, 2000), 20
    commands = []
    for count in counts:
        wide = (manifests.wide_deployment(index, count) for index in range(objects))
        commands.append(
            _checked(session, session.write(f"wide-{count}.yaml", wide), objects, CHECKS)
        )
    yield _growth(session, "containers in a Deployment", counts, commands)


def unmatched_policies(session: Session) -> Iterator[Figure]:
    count, objects = session.size(5000), session.size(10_000)
    stream, single = _deployments(session, objects), _deployments(session, 1)
    others = {"resources": policies.on_other_resources, "labels": policies.on_other_labels}
    states = [[CHECKS]]
    for name, constraints in others.items():
        state = policies.made_up(count, constraints)
        states.append([CHECKS, session.write_json(f"other-{name}.json", state)])

    def per_object(whole: Command, start: Command) -> float:
        return (measure.cpu_time(whole) - measure.cpu_time(start)) / (objects - 1)

    trials = [
        partial(
            per_object, _checked(session, stream, objects, *s), _checked(session, single, 1, *s)
        )
        for s in states
    ]
    # A difference of two times is noisy, so it takes many rounds.
    without, *crowded = measure.in_turns(session.rounds(21), *trials)
    for name, times in zip(others, crowded, strict=True):
        notes = [f"an object, start-up apart: {times} with them, {without} without"]
        title = f"{count:,} policies for other {name}, against none"
        yield Figure(title, measure.ratio(times, without), "×", notes, at_most=_NO_MORE)


def _tenfold(session: Session, most: int) -> tuple[int, int]:
    return session.size(most) // 10, session.size(most)


def _growth(
    session: Session, what: str, counts: tuple[int, int], commands: list[Command]
) -> Figure:
    few, many = measure.cpu_in_turns(session.rounds(7), *commands)
    title = f"{counts[1]:,} against {counts[0]:,} {what}"
    notes = [f"whole process: {many} against {few}"]
    return Figure(title, measure.ratio(many, few), "×", notes, at_most=_ABOUT_TEN)


def _deployments(session: Session, count: int) -> Path:
    return session.write(f"deployments-{count}.yaml", manifests.deployment_stream(count))


def _checked(session: Session, objects: Path, count: int, *state: Path) -> Command:
    """The command, once it has been seen to give the right verdicts."""
    command = session.check_command(objects, *state)
    _require_verdicts([verdict["allowed"] for verdict in measure.verdicts_of(command)], count)
    return command


def _require_verdicts(allowed: list[bool], count: int) -> None:
    wrong = sum(verdict == manifests.is_faulty(index) for index, verdict in enumerate(allowed))
    if wrong or len(allowed) != count:
        raise Failed(f"{count} objects got {len(allowed)} verdicts, of which {wrong} are wrong")
