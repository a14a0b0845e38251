"""Custom resources against their CRD: the server's answers and usher's, in one form.

A case has a `name`, a `schema`, perhaps `subresources`, and `requests`. One with no requests asks
whether the CRD is accepted. Its kind is Thing, in a group named after the case.
"""

import re
import time

from harness import Json, cases
from harness.api import CONNECTION_ERRORS, wait_for
from harness.control_plane import ControlPlane
from harness.server_answers import ServerAnswers
from harness.usher_answers import Argument, UsherAnswers

# The server holds back each CREATE of a kind that is younger than this.
_SETTLING_SECONDS = 5.1
_AS_STORED = {
    "uid": "00000000-0000-4000-8000-000000000000",
    "creationTimestamp": "2025-01-01T00:00:00Z",
    "generation": 1,
}


def _group(case: Json) -> str:
    return f"{case['name']}.example.com"


def crd_of(case: Json) -> Json:
    crd = cases.open_crd("Thing", "Cluster")
    crd["metadata"]["name"] = f"things.{_group(case)}"
    crd["spec"]["group"] = _group(case)
    (version,) = crd["spec"]["versions"]
    version["schema"] = {"openAPIV3Schema": case["schema"]}
    if "subresources" in case:
        version["subresources"] = case["subresources"]
    return crd


def _documents(case: Json, index: int) -> Json:
    """The request as an admission case has it."""
    request = case["requests"][index]

    def whole(content: Json, metadata: Json) -> Json:
        content = content | {"metadata": content.get("metadata", {}) | metadata}
        return cases.document(f"{_group(case)}/v1", "Thing", f"thing-{index}", **content)

    result: Json = {"object": whole(request["object"], {})}
    if "oldObject" in request:
        result |= {"operation": "UPDATE", "oldObject": whole(request["oldObject"], _AS_STORED)}
    return result | {"subresource": request.get("subresource")}


def _answer(document: Json, code: int, message: str, warnings: list[str]) -> Json:
    group = document["apiVersion"].partition("/")[0]
    head = f'Thing.{group} "{document["metadata"]["name"]}" is invalid: '
    answer: Json = {"allowed": code < 300}
    if code == 422 and message.startswith(head):
        answer["invalid"] = message.removeprefix(head)
    elif code >= 300:
        answer |= {"code": code, "message": message}
    return answer | ({"warnings": sorted(warnings)} if warnings else {})


def in_any_order(answer: Json) -> Json:
    """The server walks an object's properties in a random order, and lists faults as it goes."""
    faults = re.sub(r"(?s)^\[(.*)\]$", r"\1", answer.get("invalid", ""))
    return answer | {"invalid": sorted(faults.split(", "))}


def comparable_validity(answer: Json) -> Json:
    """The server puts a random number in the names of a rule's types."""
    message = re.sub(r"selfType\d*", "selfType", answer.get("message", ""))
    return {"valid": answer["valid"], "message": message}


class ServerResources:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane, self._server = plane, ServerAnswers(plane)

    def validity(self, case: Json) -> Json:
        return self._server.validity(crd_of(case))

    def install(self, batch: list[Json]) -> None:
        """Stores the CRDs, and the old objects without validation, as ratcheting needs them."""
        for case in batch:
            self._plane.api.create(crd_of(case)).require()
        for case in batch:
            self._wait_for_kind(case)
        settled = time.monotonic() + _SETTLING_SECONDS
        for case in batch:
            for index in range(len(case["requests"])):
                if old := _documents(case, index).get("oldObject"):
                    self._plane.write_to_storage(f"{_group(case)}/things", old)
        time.sleep(max(0, settled - time.monotonic()))

    def answer(self, case: Json, index: int) -> Json | None:
        """None if the server panics or runs out of time."""
        request = _documents(case, index)
        try:
            reply = self._server.send(request)
        except CONNECTION_ERRORS:
            return None
        if reply.code == 504:
            return None
        return _answer(request["object"], reply.code, reply.message, reply.warnings)

    def _wait_for_kind(self, case: Json) -> None:
        path = f"/apis/{_group(case)}/v1"
        wait_for(path, lambda: self._plane.api.call("GET", path).ok)


def record(pending: list[Json], plane: ControlPlane, tries: int) -> None:
    server = ServerResources(plane)
    server.install([case for case in pending if "requests" in case])
    for case in pending:
        if "requests" not in case:
            case["answer"] = server.validity(case)
        for index, request in enumerate(case.get("requests", [])):
            if "answer" in request or not (first := server.answer(case, index)):
                continue
            request["answer"] = first
            fields = re.findall(r"(?:^\[|, )(\S+): [A-Z]", first.get("invalid", ""))
            has_several = len(set(fields)) > 1
            if has_several and any(server.answer(case, index) != first for _ in range(tries)):
                request["orderDependent"] = True


def usher_validity(usher: UsherAnswers, case: Json) -> Json:
    (row,) = usher.lint([crd_of(case)])
    return {key: row[key] for key in ("valid", "message") if key in row}


def usher_answers(usher: UsherAnswers, case: Json) -> list[Json]:
    """One for each request."""
    requests = dict(enumerate(_documents(case, i) for i in range(len(case["requests"]))))
    answers = {}
    for subresource in {request["subresource"] for request in requests.values()}:
        chosen = {i: r for i, r in requests.items() if r["subresource"] == subresource}
        flags: list[Argument] = ["--subresource", subresource] if subresource else []
        if old := [r["oldObject"] for r in chosen.values() if "oldObject" in r]:
            flags += ["--old", old]
        rows = usher.check([crd_of(case)], [r["object"] for r in chosen.values()], *flags)
        for (index, request), row in zip(chosen.items(), rows, strict=True):
            reply = row.get("code") or 200, row.get("message", ""), row.get("warnings", [])
            answers[index] = _answer(request["object"], *reply)
    return [answers[index] for index in requests]
