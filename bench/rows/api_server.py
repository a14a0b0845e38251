"""The public policy library and its objects, against kube-apiserver's CPU time."""

import os
import statistics
from collections.abc import Iterator

from harness import Json, cases
from harness.api import DRY_RUN, Reply, wait_for
from harness.control_plane import ControlPlane
from harness.server_answers import ServerAnswers

from bench import measure, policies
from bench.figure import Figure
from bench.measure import Samples
from bench.session import Command, Failed, Session, require_same

# Once a reply's warnings pass the first number of characters, the server cuts each to the second,
# and drops those that still do not fit.
_ALL_WARNINGS_LIMIT = 4096
_CUT_WARNING_LENGTH = 256

_CREATES_IN_A_TURN = 25


def library(session: Session) -> Iterator[Figure]:
    state, recorded = policies.library_file("state.jsonl"), policies.library_file("objects.jsonl")
    recorded = recorded[: session.size(len(recorded))]
    objects = [case["object"] for case in recorded]
    command = session.check_command(
        session.write_json("library/objects.json", objects),
        session.write_json("library/state.json", state),
    )
    verdicts = measure.verdicts_of(command)
    require_same(
        "recorded",
        {case["name"]: sorted(set(map(tuple, case["answer"]))) for case in recorded},
        {case["name"]: _violations(v) for case, v in zip(recorded, verdicts, strict=False)},
    )

    os.environ.setdefault("GOGC", "100")  # As in a cluster; the tests' servers have more.
    with ControlPlane() as plane:
        server = ServerAnswers(plane)
        server.store(item for item in state if item["kind"] != cases.BINDING)
        race = _Race(plane, objects, command)
        without, _ = race.time(session.rounds(3))
        with server.enforcing([item for item in state if item["kind"] == cases.BINDING]):
            wait_for("the parameters to be read", lambda: plane.api.create(objects[0], DRY_RUN).ok)
            bound, ours = race.time(session.rounds(3))
    for case, reply, verdict in zip(recorded, race.replies, verdicts, strict=True):
        warnings = _warnings(verdict)
        if reply.ok != verdict["allowed"] or not is_sent_as(warnings, reply.warnings):
            raise Failed(
                f"the verdicts on {case['name']} differ\n"
                f"  kube-apiserver: status {reply.code}, {reply.warnings}\n"
                f"  usher: allowed {verdict['allowed']}, {warnings}"
            )

    added = Samples([each - without.median for each in bound.seconds])
    notes = [
        f"usher, whole process: {ours} an object",
        f"kube-apiserver: {bound} with the bindings, {without} without: {added} more",
        "Most of the server's cost is a fixed charge for each binding, not CEL.",
    ]
    title = f"the library on {len(objects)} objects, against kube-apiserver"
    yield Figure(title, measure.ratio(added, ours), "×", notes, at_least=300, goal=1000)


def no_policies(session: Session) -> Iterator[Figure]:
    recorded = policies.library_file("objects.jsonl")
    objects = [case["object"] for case in recorded[: session.size(len(recorded))]]
    command = session.check_command(session.write_json("no-policies/objects.json", objects))
    verdicts = measure.verdicts_of(command)

    os.environ.setdefault("GOGC", "100")
    with ControlPlane() as plane:
        race = _Race(plane, objects, command)
        theirs, ours = race.time(session.rounds(5))
    require_same(
        "kube-apiserver",
        {case["name"]: reply.ok for case, reply in zip(recorded, race.replies, strict=False)},
        {case["name"]: each["allowed"] for case, each in zip(recorded, verdicts, strict=False)},
    )
    notes = [f"usher, whole process: {ours} an object", f"kube-apiserver: {theirs}"]
    title = f"no policies on {len(objects)} objects, against a dry-run create"
    yield Figure(title, measure.ratio(theirs, ours), "×", notes, at_least=120, goal=250)


def is_sent_as(warnings: list[str], headers: list[str]) -> bool:
    """Whether a reply has these warnings of policies, as far as it has room for them.

    Which ones it drops is chance, so only the recorded answers can vouch for those.
    """
    sent = {header for header in headers if header.startswith("Validation failed for")}
    cut = {warning[:_CUT_WARNING_LENGTH] for warning in warnings}
    is_full = sum(map(len, headers)) >= _ALL_WARNINGS_LIMIT
    return sent in (set(warnings), cut) or (is_full and sent <= cut)


def _warnings(verdict: Json) -> list[str]:
    form = "Validation failed for {kind} '{policy}' with binding '{binding}': {message}"
    return [form.format(kind=cases.POLICY, **each) for each in verdict.get("violations", [])]


def _violations(verdict: Json) -> list[tuple[str, str]]:
    return sorted({(each["policy"], each["message"]) for each in verdict.get("violations", [])})


class _Race:
    """Dry-run creates of the objects, with usher running all through each of those long passes.

    That way both meet the same busy spells.
    """

    def __init__(self, plane: ControlPlane, objects: list[Json], usher: Command) -> None:
        self._plane, self._objects, self._usher = plane, objects, usher
        self._ours: list[float] = []
        self.replies: list[Reply] = []
        ServerAnswers(plane).store_for([{"object": item} for item in objects])
        self._create_all()  # The first request for each kind costs more.

    def time(self, rounds: int) -> tuple[Samples, Samples]:
        """The server's time for an object, and usher's."""
        passes = [
            measure.cpu_spent(self._plane.server_pid, self._create_all) for _ in range(rounds)
        ]
        count = len(self._objects)
        return Samples(passes).per(count), Samples(self._ours[-rounds:]).per(count)

    def _create_all(self) -> None:
        self.replies.clear()
        turns = []
        for start in range(0, len(self._objects), _CREATES_IN_A_TURN):
            turn = self._objects[start : start + _CREATES_IN_A_TURN]
            self.replies.extend(self._plane.api.create(item, DRY_RUN) for item in turn)
            turns.append(measure.cpu_time(self._usher))
        self._ours.append(statistics.mean(turns))
