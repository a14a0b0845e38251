"""The public policy library, against what its bindings add to kube-apiserver's CPU time."""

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
        without, bound, ours, replies = _time_both(
            plane, state, objects, command, session.rounds(3)
        )
    for case, reply, verdict in zip(recorded, replies, verdicts, strict=True):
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
    yield Figure(title, measure.ratio(added, ours), "×", notes, at_least=200, goal=1000)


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


def _time_both(
    plane: ControlPlane, state: list[Json], objects: list[Json], usher: Command, rounds: int
) -> tuple[Samples, Samples, Samples, list[Reply]]:
    """For an object: the time of a dry-run create without and with the bindings, and usher's.

    Also the replies with the bindings. usher runs all through each of the server's long passes, so
    that both meet the same busy spells. Only its runs beside the bindings count; the others give
    the server the same pauses in every pass.
    """
    server = ServerAnswers(plane)
    server.store(item for item in state if item["kind"] != cases.BINDING)
    server.store_for([{"object": item} for item in objects])
    replies: list[Reply] = []
    ours: list[float] = []

    def create_all() -> None:
        replies.clear()
        turns = []
        for start in range(0, len(objects), _CREATES_IN_A_TURN):
            turn = objects[start : start + _CREATES_IN_A_TURN]
            replies.extend(plane.api.create(item, DRY_RUN) for item in turn)
            turns.append(measure.cpu_time(usher))
        ours.append(statistics.mean(turns))

    def time_with(bindings: list[Json]) -> Samples:
        with server.enforcing(bindings):
            wait_for("the parameters to be read", lambda: plane.api.create(objects[0], DRY_RUN).ok)
            passes = [measure.cpu_spent(plane.server_pid, create_all) for _ in range(rounds)]
        return Samples(passes).per(len(objects))

    create_all()  # The first request for each kind costs more.
    without = time_with([])
    bound = time_with([item for item in state if item["kind"] == cases.BINDING])
    return without, bound, Samples(ours[-rounds:]).per(len(objects)), replies
