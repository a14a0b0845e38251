"""Compares the replies to damaged objects of every built-in kind, created and updated.

The first objects are those that the recorded cases admit. A damaged object that the server still
admits joins them, so they grow richer as a run goes on.
"""

import copy
import json
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from harness import ROOT, Json, cases, chain
from harness.api import CONNECTION_ERRORS, Refused
from harness.chain_server import ChainServer
from harness.control_plane import SERVICE_RANGE, ControlPlane
from harness.usher_answers import UsherAnswers

from differential.api_types import ApiTypes, Path
from differential.damage import Damage
from differential.score import Score, words_of

_SHARE_OF_UPDATES = 0.4
_UPDATES_OF_EACH_OBJECT = 8
_LARGEST_OBJECT = 5000  # Characters of JSON.
# Go walks a map of two keys in the same order 7 times in 8, so another order is slow to show.
_TRIES, _TRIES_FOR_ANOTHER_ORDER = 4, 64

_SERVICE_RANGES = cases.document(
    "networking.k8s.io/v1", "ServiceCIDR", "kubernetes", spec={"cidrs": [SERVICE_RANGE]}
)

# These choose the endpoint, or are the server's own.
_FIXED: list[Path] = [
    ("apiVersion",),
    ("kind",),
    *(("metadata", key) for key in ("namespace", "uid", "resourceVersion", "managedFields")),
]
# These name objects that a cluster must hold, or addresses from its own range.
_FIXED_IN_SPEC = {
    "Pod": ["serviceAccount", "serviceAccountName", "priorityClassName", "runtimeClassName"],
    "Service": ["clusterIP", "clusterIPs"],
}
_PART_OF_SUBRESOURCE: dict[str, Path] = {
    "status": ("status",),
    "approval": ("status",),
    "scale": ("spec", "replicas"),
    "finalize": ("spec",),
    "resize": ("spec", "containers"),
    "ephemeralcontainers": ("spec", "ephemeralContainers"),
}
_NAMED_BY_CONTENT = ("APIService", "CustomResourceDefinition", "IPAddress")


class Comparison:
    def __init__(self, random: Random, release: str, only_kinds: list[str] | None = None) -> None:
        self.score = Score()
        self.kinds_not_updated: tuple[str, ...] = ()
        self._random, self._release, self._only_kinds = random, release, only_kinds
        # For each field of the API, the valid objects that have it or could have it.
        self._valid: dict[tuple[str, str], list[Json]] = defaultdict(list)
        self._kinds: set[tuple[str, str]] = set()

    def run(self, count: int) -> None:
        """Compares `count` more requests, on a new server."""
        with ControlPlane(version=self._release) as plane:
            if not self._valid:
                self._read_examples(ApiTypes(plane.api))
            server, updates = ChainServer(plane), round(count * _SHARE_OF_UPDATES)
            # Creating goes first, while the cluster is as empty as usher takes it to be.
            self._compare(server, [self._create(server) for _ in range(count - updates)])
            asked: list[Json] = []
            while len(asked) < updates:
                asked += self._updates(server, f"old-{len(asked)}-{self._random.randrange(10**6)}")
            self._compare(server, asked[:updates])

    def kinds_without_example(self) -> list[tuple[str, str]]:
        """Those that the server serves, and of which no recorded case admits an object."""
        return sorted(self._types.kinds.keys() - self._kinds)

    def _read_examples(self, types: ApiTypes) -> None:
        self._types, examples = types, []
        for request in _recorded_requests():
            document, answer = request["object"], request.get("answer", {})
            kind = (document["apiVersion"], document["kind"])
            if kind not in types.kinds or answer.get("code") == 400:  # 400: it does not decode.
                continue
            examples.append(document)
            if answer.get("allowed") and document["kind"] in (self._only_kinds or kind):
                self._keep(document)
        self._damage = Damage(self._random, types, examples)

    def _keep(self, document: Json) -> None:
        if len(json.dumps(document)) > _LARGEST_OBJECT:
            return
        unwanted: Json = {
            "metadata": dict.fromkeys(("namespace", "uid", "resourceVersion", "managedFields"))
        }
        if fields := _FIXED_IN_SPEC.get(document["kind"]):
            # A headless Service takes no address.
            spec = document.get("spec") or {}
            unwanted["spec"] = {key: None for key in fields if spec.get(key) != "None"}
        kept = chain.merge_patch(document, unwanted)
        self._kinds.add((kept["apiVersion"], kept["kind"]))
        for field in dict.fromkeys(place.field for place in self._types.places(kept)):
            self._valid[field].append(kept)

    def _draw(self) -> Json:
        """Every field has the same chance of being in the object; larger objects are preferred."""
        field = self._random.choice([*self._valid])
        rivals = self._random.choices(self._valid[field], k=2)
        return copy.deepcopy(max(rivals, key=lambda each: len(json.dumps(each))))

    def _damaged(self, document: Json, within: Path, fixed: list[Path]) -> tuple[Json, str]:
        fixed = [*fixed, *(("spec", key) for key in _FIXED_IN_SPEC.get(document["kind"], []))]

        def may_change(path: Path) -> bool:
            # Neither a fixed field, nor what holds it or is in it.
            overlaps = any(
                path[: len(each)] == each[: len(path)] for each in fixed if len(path) < 4
            )
            return path[: len(within)] == within and not overlaps

        result = copy.deepcopy(document)
        count = self._random.choice([1, 1, 1, 2, 2, 3])
        changed = [self._damage.change(result, may_change) for _ in range(count)]
        # kubectl sorts the fields, and their order decides which fault of decoding is named.
        return json.loads(json.dumps(result, sort_keys=True)), ", ".join(changed)

    def _create(self, server: ChainServer) -> Json:
        valid = self._draw()
        document, changed = self._damaged(valid, (), _FIXED)
        request = {"name": f"{valid['kind']}: {changed}", "object": document}
        server.prepare(request)
        return self._ask(server, request)

    def _updates(self, server: ChainServer, name: str) -> Iterator[Json]:
        old = _harmless(self._draw(), name)
        kind = self._types.kinds[old["apiVersion"], old["kind"]]
        if not kind.can_update or old["kind"] in self.kinds_not_updated:
            return
        template: Json = {"oldObject": old}
        try:
            server.prepare(template)
        except Refused:
            return
        parts = [part for part in kind.subresources if part in _PART_OF_SUBRESOURCE]
        for _ in range(_UPDATES_OF_EACH_OBJECT):
            part = self._random.choice(["", self._random.choice(parts or [""])])
            fixed = [*_FIXED, ("metadata", "name"), *([] if part else [("status",)])]
            new, changed = self._damaged(
                template["stored"], _PART_OF_SUBRESOURCE.get(part, ()), fixed
            )
            if part == "scale" and "replicas" not in new["spec"]:
                continue
            request = {
                "name": f"{old['kind']} update{part and ' of '}{part}: {changed}",
                **template,
            }
            request["patch"] = _patch_between(template["stored"], new)
            request |= {"subresource": part} if part else {}
            server.prepare(request)
            yield self._ask(server, request)

    def _ask(self, server: ChainServer, request: Json) -> Json:
        if answer := _answer(server, request):
            request["answer"] = answer
            if answer["allowed"] and request.get("subresource", "status") == "status":
                self._keep(request["object"])
        return request

    def _compare(self, server: ChainServer, requests: list[Json]) -> None:
        answered = [request for request in requests if "answer" in request]
        self.score.unanswered += len(requests) - len(answered)
        scenario = {"state": [_SERVICE_RANGES], "requests": answered}
        answers = chain.usher_answers(UsherAnswers(self._release), scenario)
        for request, ours in zip(answered, answers, strict=True):
            theirs = [request["answer"]]
            tries = _TRIES_FOR_ANOTHER_ORDER if words_of(ours) == words_of(theirs[0]) else _TRIES
            while len(theirs) < tries and cases.comparable(ours) != cases.comparable(theirs[-1]):
                theirs.append(_answer(server, request) or theirs[0])
            self.score.count(request, theirs, ours)


def _answer(server: ChainServer, request: Json) -> Json | None:
    """None if the server panics, or the request collides with something that it stores."""
    try:
        answer = server.answer(request)
    except CONNECTION_ERRORS:
        return None
    return None if answer.get("code") == 409 else answer


def _recorded_requests() -> Iterator[Json]:
    for case in cases.load(ROOT / "tests/cases/defaults/kinds.jsonl"):
        yield {"object": case["object"], "answer": {"allowed": True}}
    for suite in ("validation", "plugins"):
        for path in sorted((ROOT / "tests/cases" / suite).iterdir()):
            for scenario in cases.load(path):
                yield from (request for request in scenario["requests"] if "object" in request)


def _harmless(document: Json, name: str) -> Json:
    """The object in a form that, once stored, has no effect on other requests."""
    metadata: Json = {"deletionTimestamp": None, "generateName": None}
    if document["kind"] not in _NAMED_BY_CONTENT:
        metadata["name"] = name
    if document["kind"] in ("LimitRange", "ResourceQuota"):
        metadata["namespace"] = name
    # The server must never call out: to a webhook, or to the service behind an API.
    for webhook in document.get("webhooks") or []:
        webhook.pop("rules", None)
    if document["kind"] in ("APIService", "CustomResourceDefinition"):
        for key in ("service", "caBundle", "insecureSkipTLSVerify", "conversion"):
            document["spec"].pop(key, None)
    return dict(chain.merge_patch(document, {"metadata": metadata, "globalDefault": None}))


def _patch_between(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return {key: _patch_between(old.get(key), new.get(key)) for key in changed}
