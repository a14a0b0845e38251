"""The states that judge: the public library, and made-up policies in any number."""

from collections.abc import Callable, Iterator

from harness import ROOT, Json, cases

from bench.session import Skipped

LIBRARY = ROOT.parent / "shared/corpus/library"

_OTHER_REQUESTS = [
    ("", "services", "CREATE"),
    ("", "pods", "CREATE"),
    ("batch", "jobs", "*"),
    ("apps", "statefulsets", "CREATE"),
    ("apps", "deployments", "DELETE"),
    ("apps", "deployments/scale", "*"),
]


def library_file(name: str) -> list[Json]:
    if not (LIBRARY / name).is_file():
        raise Skipped(f"the public policy library, which is no part of usher, is not in {LIBRARY}")
    return cases.load(LIBRARY / name)


def on_deployments(_index: int) -> Json:
    return _rule("apps", "deployments", "CREATE")


def on_other_resources(index: int) -> Json:
    if index % 2:
        return _rule(f"team-{index}.example.com", "widgets", "*")
    return _rule(*_OTHER_REQUESTS[index // 2 % len(_OTHER_REQUESTS)])


def on_other_labels(index: int) -> Json:
    """Deployments, but those of another namespace or another application."""
    if index % 2:
        selector = {"objectSelector": {"matchLabels": {"app": f"other-{index}"}}}
    else:
        labels = {"kubernetes.io/metadata.name": f"other-{index}"}
        selector = {"namespaceSelector": {"matchLabels": labels}}
    return on_deployments(index) | selector


def made_up(count: int, constraints: Callable[[int], Json]) -> Iterator[Json]:
    """Policies with their bindings. No two have the same expression, and Deployments pass all."""
    for index in range(count):
        name = f"made-up-{index}"
        expression = (
            f"object.spec.replicas <= {10 + index} && object.spec.template.spec.containers"
            f".all(c, !c.image.startsWith('retired-{index}.example.com/'))"
        )
        validations = [{"expression": expression}]
        yield cases.policy(name, matchConstraints=constraints(index), validations=validations)
        yield cases.binding(name)


def _rule(group: str, resource: str, operation: str) -> Json:
    rule = {"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource]}
    return {"resourceRules": [rule | {"operations": [operation]}]}
