"""Sends recorded admission requests through an API server that has usher in place of policies."""

import time

from harness import cases
from harness.api import Refused, namespace_of, wait_for
from harness.server_answers import ServerAnswers
from webhook_support import DENIED, WEBHOOK

_KEPT_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


def is_hidden_from_webhooks(request):
    """The API server never asks a webhook about a webhook configuration."""
    kind = (request.get("object") or request["oldObject"])["kind"]
    return kind.endswith("WebhookConfiguration")


def _annotation_key(key):
    flat = key.replace("/", "_")
    if len(flat) > 63:
        fnv = 2166136261
        for byte in key.encode():
            fnv = (fnv ^ byte) * 16777619 % 2**32
        flat = f"{flat[:54]}-{fnv:08x}"
    return f"{WEBHOOK}/{flat}"


def as_from_webhook(answer):
    """A recorded answer, with what the API server adds to a webhook's."""
    answer = dict(answer)
    if "message" in answer:
        answer["message"] = DENIED + answer["message"]
    if annotations := answer.get("auditAnnotations"):
        answer["auditAnnotations"] = {_annotation_key(k): v for k, v in annotations.items()}
    return answer


def replay(plane, scenario, serve):
    """Yields each request with its answer. `serve(documents)` runs usher as a context manager.

    usher is given the policies and CRDs, and must read all else from the cluster.
    """
    rules = [item for item in scenario["state"] if item["kind"] in (cases.POLICY, cases.BINDING)]
    stored = [item for item in scenario["state"] if item not in rules]
    crds = [item for item in stored if item["kind"] == "CustomResourceDefinition"]
    server = ServerAnswers(plane)
    try:
        server.store(stored)
        server.store_for(scenario["requests"])
        if "aggregat" in str(stored):
            time.sleep(2)  # For the controller to fill in the roles.
        with serve([*rules, *crds]):
            for request in scenario["requests"]:
                if not is_hidden_from_webhooks(request):
                    yield request, _answer(server, request)
    finally:
        old = [request["oldObject"] for request in scenario["requests"] if "oldObject" in request]
        asked = [request["object"] for request in scenario["requests"] if "object" in request]
        _remove(plane.api, [*stored, *old], {namespace_of(item) for item in asked})


def _answer(server, request):
    try:
        answer = server.admission(request)
    except Refused as refusal:
        return {"refused": str(refusal)}
    is_loose = request.get("orderDependent") or request["answer"] == {"allowed": False}
    return {"allowed": answer["allowed"]} if is_loose else answer


def _remove(api, objects, namespaces):
    """Leaves the cluster fit for the next scenario, without the namespace controller's help."""
    for item in sorted(objects, key=lambda each: each["kind"] == "CustomResourceDefinition"):
        if item["kind"] == "Namespace":
            namespaces.add(item["metadata"]["name"])
        else:
            namespaces.add(namespace_of(item))
            _delete(api, item)
    for name in namespaces:
        plain = cases.document("v1", "Namespace", name)
        if name in _KEPT_NAMESPACES:
            api.apply(plain)
        else:
            _delete(api, plain)
    api.forget_resources()


def _delete(api, item):
    path = api.object_path(item)
    api.call("PATCH", path, {"metadata": {"finalizers": None}})
    deleted = api.call("DELETE", f"{path}?gracePeriodSeconds=0")
    if deleted.ok and item["kind"] == "Namespace":
        api.call("PUT", f"{path}/finalize", deleted.body | {"spec": {}})
    wait_for(f"{path} to go", lambda: api.call("GET", path).code == 404, 30)
