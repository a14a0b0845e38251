"""Requests to the whole admission chain: the server's replies and usher's, in one form.

tests/cases/README.md describes a scenario and its requests.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from harness import Json, cases
from harness.api import namespace_of
from harness.usher_answers import Argument, UsherAnswers, UsherFailed

# What authentication, authorization and the server's bookkeeping put in the audit log.
_NOT_A_FINDING = re.compile(
    r"((authorization|authentication|apiserver\.latency)\.)?k8s\.io/"
    r"|(mutation|patch)\.webhook\.admission\.k8s\.io/"
    r"|pod-security\.kubernetes\.io/enforce-policy"
)
_BEFORE_VALUE = re.compile(r"(Invalid|Duplicate|Unsupported) value: ")
_TOKEN_OF_VALUE = re.compile(r'"(?:\\.|[^"\\])*"|[][{}(),]|: ')


def operation_of(request: Json) -> str:
    return str(request.get("operation", "UPDATE" if "oldObject" in request else "CREATE"))


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7386. Neither argument is changed."""
    if not isinstance(patch, dict):
        return patch
    base = target if isinstance(target, dict) else {}
    changed = {key: merge_patch(base.get(key), value) for key, value in patch.items()}
    return {k: v for k, v in (base | changed).items() if k not in patch or patch[k] is not None}


def answer_of(allowed: bool, status: Json, warnings: list[str], annotations: Json) -> Json:
    """`status` has the code, reason and message of a refusal."""
    details = {} if allowed else {key: status.get(key) for key in ("code", "reason", "message")}
    details["warnings"] = sorted(warnings)
    details["auditAnnotations"] = {
        key: text for key, text in annotations.items() if not _NOT_A_FINDING.match(key)
    }
    return {"allowed": allowed} | {key: value for key, value in details.items() if value}


def outcome(answer: Json) -> Json:
    """The part of an answer that is steady even where its message varies."""
    return {key: answer[key] for key in ("allowed", "code", "failed") if key in answer}


def without_values(answer: Json) -> Json:
    """Without the values and diffs that a message prints, which before 1.34 are in Go's syntax."""
    if "message" not in answer:
        return answer
    rest, kept = answer["message"].partition("\n")[0], ""
    while found := _BEFORE_VALUE.search(rest):
        kept += rest[: found.end()]
        rest = rest[found.end() :]
        rest = rest[_value_length(rest) :]
    return answer | {"message": kept + rest}


def _value_length(text: str) -> int:
    depth = 0
    for token in _TOKEN_OF_VALUE.finditer(text):
        depth += (token[0] in "{[(") - (token[0] in "}])")
        if depth < 0 or (depth == 0 and token[0] in (": ", ",")):
            return token.start()
    return len(text)


def usher_answers(usher: UsherAnswers, scenario: Json) -> list[Json]:
    """One for each request; {"failed": why} where usher gives none."""
    requests = scenario["requests"]

    def check(batch: list[Json]) -> list[Json]:
        return [
            answer_of(row["allowed"], row, row.get("warnings", []), row.get("auditAnnotations", {}))
            for row in _run(usher, "check", scenario, batch)
        ]

    def render(batch: list[Json]) -> list[Json]:
        return [cases.with_placeholders(row) for row in _run(usher, "render", scenario, batch)]

    answers = _in_batches(check, requests)
    if scenario.get("objects"):
        admitted = [
            index
            for index, request in enumerate(requests)
            if answers[index].get("allowed") and operation_of(request) != "DELETE"
        ]
        objects = _in_batches(render, [requests[index] for index in admitted])
        for index, rendered in zip(admitted, objects, strict=True):
            answers[index]["object"] = rendered
    return answers


def _in_batches(ask: Callable[[list[Json]], list[Json]], requests: list[Json]) -> list[Json]:
    """The results of `ask` in the order of the requests, from as few runs as possible."""

    def isolating_failures(batch: list[Json]) -> list[Json]:
        try:
            return ask(batch)
        except UsherFailed as failure:
            if len(batch) == 1:
                return [{"failed": str(failure)}]
        middle = len(batch) // 2
        return isolating_failures(batch[:middle]) + isolating_failures(batch[middle:])

    results: dict[int, Json] = {}
    for indexes in _batches(requests):
        results.update(
            zip(indexes, isolating_failures([requests[i] for i in indexes]), strict=True)
        )
    return [results[index] for index in range(len(requests))]


def _batches(requests: list[Json]) -> Iterator[list[int]]:
    """Requests can share a run if their flags are equal, and no name has two old objects."""
    batches: dict[tuple[str, int], list[int]] = {}
    versions: dict[tuple[str, ...], list[Json]] = {}
    for index, request in enumerate(requests):
        flags = json.dumps([operation_of(request), request.get("subresource"), request.get("user")])
        turn = 0
        if stored := request.get("stored"):
            name = (flags, stored["kind"], namespace_of(stored), stored["metadata"]["name"])
            seen = versions.setdefault(name, [])
            if stored not in seen:
                seen.append(stored)
            turn = seen.index(stored)
        batches.setdefault((flags, turn), []).append(index)
    yield from batches.values()


def _run(usher: UsherAnswers, command: str, scenario: Json, batch: list[Json]) -> list[Json]:
    first = batch[0]
    flags: list[Argument] = ["--alone", "--plain-namespaces", "--no-pods"]
    flags += [flag for flag in scenario.get("flags", []) if flag.startswith("--feature-gates=")]
    flags += ["--operation", operation_of(first)]
    if operation_of(first) == "UPDATE":
        flags += ["--old", list({json.dumps(r["stored"]): r["stored"] for r in batch}.values())]
    if subresource := first.get("subresource"):
        flags += ["--subresource", subresource]
    objects = [request.get("object") or request["stored"] for request in batch]
    user = first.get("user", cases.ADMIN)
    # usher refuses a state in which no policy is in force.
    unused = [cases.sample_policy(["unused"], ["true"]), cases.binding("unused")]
    state = [*unused, *scenario.get("state", [])]
    rows = usher.check(state, objects, *flags, user=user, command=command)
    if len(rows) != len(batch):
        raise UsherFailed(f"{command} printed {len(rows)} lines for {len(batch)} objects")
    return rows
