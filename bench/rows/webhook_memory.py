"""The webhook's memory with the public policy library, under load and with reloads."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from harness import Json

from bench import manifests, measure, policies, servers
from bench.figure import Figure, number
from bench.servers import Server
from bench.session import Failed, Session

_SPELLS = 20
_SECONDS_BETWEEN_RELOADS = 0.25


def under_load(session: Session) -> Iterator[Figure]:
    library = policies.library_file("state.jsonl")
    state = _write_state(session, library, 0)
    # As in a cluster, most requests are not for Pods.
    mix = {
        manifests.REVIEW: session.size(200_000) // _SPELLS,
        session.write_json("config-map-review.json", [manifests.config_map_review()]): (
            session.size(800_000) // _SPELLS
        ),
    }
    with servers.usher(session, state) as usher, ThreadPoolExecutor(1) as pool:
        idle = measure.status_megabytes(usher.pid, "VmRSS")
        load = pool.submit(_resident_after_each_spell, usher, mix)
        version = 0
        while not wait([load], _SECONDS_BETWEEN_RELOADS).done:
            if _reloads(usher) == version:
                version += 1
                _write_state(session, library, version)
        resident = load.result()
        peak = measure.status_megabytes(usher.pid, "VmHWM")
        allowed = usher.metric("usher_requests_total", 'outcome="allowed"')
        reloads = _reloads(usher)
    requests = _SPELLS * sum(mix.values())
    if allowed != requests:  # The library's bindings only warn.
        raise Failed(f"usher allowed {allowed:.0f} of {requests} reviews")
    if reloads < session.size(_SPELLS):
        raise Failed(f"usher reloaded its policies only {reloads:.0f} times")

    notes = [f"{number(idle)} MB before the first review"]
    yield Figure("the webhook's peak memory with the library", peak, " MB", notes, at_most=30)
    quarter = _SPELLS // 4
    early = statistics.median(resident[:quarter])
    late = statistics.median(resident[-quarter:])
    notes = [f"{number(early)} MB in the first quarter, {number(late)} MB in the last"]
    title = f"its growth over {requests:,} reviews and {reloads:.0f} reloads"
    yield Figure(title, late - early, " MB", notes, at_most=2)


def _reloads(usher: Server) -> float:
    return usher.metric("usher_reloads_total", 'of="policies"', 'result="success"')


def _resident_after_each_spell(usher: Server, mix: dict[Path, int]) -> list[float]:
    resident = []
    for _ in range(_SPELLS):
        for review, requests in mix.items():
            usher.load(review, requests)
        resident.append(measure.status_megabytes(usher.pid, "VmRSS"))
    return resident


def _write_state(session: Session, library: list[Json], version: int) -> Path:
    """Replaces the file at once, with a policy that differs from the last version's."""
    changing = list(policies.made_up(version + 1, policies.on_deployments))[-2:]
    path = session.write_json("library/next.json", [*library, *changing])
    return path.replace(path.with_name("served.json"))
