"""AdmissionReviews over TLS with the ten checks, against the OPA server with the same in Rego."""

import json
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench import manifests, measure, servers
from bench.figure import Figure, duration
from bench.servers import CONNECTIONS, Server
from bench.session import Failed, Session


@dataclass
class _Load:
    server: Server
    requests: int
    delays: list[float] = field(default_factory=list)

    def cpu_per_request(self) -> float:
        def send() -> None:
            self.delays += self.server.load(manifests.REVIEW, self.requests)

        return measure.cpu_spent(self.server.pid, send) / self.requests


def reviews(session: Session) -> Iterator[Figure]:
    with (
        servers.usher(session, manifests.CHECKS) as usher,
        servers.opa(session, manifests.REGO_CHECKS) as opa,
    ):
        _require_same_verdicts(usher, opa)
        for server in (usher, opa):
            server.load(manifests.REVIEW, session.size(1000))  # To warm up.
        # As many for each as take it about a second, in which 16 handshakes weigh little.
        ours, theirs = _Load(usher, session.size(20_000)), _Load(opa, session.size(2500))
        allowed_before = _allowed(usher)
        our_cpu, their_cpu = measure.in_turns(
            session.rounds(5), ours.cpu_per_request, theirs.cpu_per_request
        )
        if _allowed(usher) - allowed_before != len(ours.delays):
            raise Failed("usher did not allow every review under load")
        alone = usher.load(manifests.REVIEW, session.size(5000), connections=1)
    notes = [
        f"usher: {our_cpu} a review; {_percentiles(ours.delays)}",
        f"OPA: {their_cpu}; {_percentiles(theirs.delays)}",
        f"usher on one connection, where no review waits for another: {_percentiles(alone)}",
    ]
    title = f"an AdmissionReview over TLS, {CONNECTIONS} connections, against OPA"
    yield Figure(title, measure.ratio(their_cpu, our_cpu), "×", notes, at_least=25, goal=40)


def _require_same_verdicts(usher: Server, opa: Server) -> None:
    """On the review of the load, and on others that fail each check."""
    varied = [manifests.pod_review(index) for index in range(4 * len(manifests.FAULTS))]
    for review in [json.loads(manifests.REVIEW.read_bytes()), *varied]:
        ours, theirs = usher.review(review), opa.review(review)
        # OPA gives every message; usher, like the API server, only the first.
        messages = theirs.get("status", {}).get("message", "").split("; ")
        message = ours.get("status", {}).get("message", "").rpartition("denied request: ")[2]
        if ours["allowed"] != theirs["allowed"] or message not in messages:
            raise Failed(f"the verdicts differ\n  OPA: {theirs}\n  usher: {ours}")


def _allowed(usher: Server) -> float:
    return usher.metric("usher_requests_total", 'outcome="allowed"')


def _percentiles(delays: list[float]) -> str:
    cuts = statistics.quantiles(delays, n=100)
    return f"p50 {duration(cuts[49])}, p99 {duration(cuts[98])}"
