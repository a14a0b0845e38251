"""The cluster in which generated policies and requests meet."""

from random import Random

from harness import Json, cases
from harness.cases import document

RBAC = "rbac.authorization.k8s.io/v1"
NAMESPACES: dict[str, Json] = {"a": {"env": "prod", "tier": "web"}, "b": {"env": "dev"}, "c": {}}
LABEL_SETS: list[Json] = [{}, {"env": "prod"}, {"env": "dev", "tier": "web"}, {"tier": "db"}]
USERS = [
    {"username": "jane", "groups": ["writers", "system:authenticated"]},
    {"username": "joe", "groups": ["writers", "dev", "system:authenticated"]},
]

PARAM_KINDS = [
    {"apiVersion": "v1", "kind": "ConfigMap"},
    {"apiVersion": "example.com/v1", "kind": "Limit"},
    {"apiVersion": "example.com/v1", "kind": "Ceiling"},
]

# Those that requests are made for: apiVersion, kind, and whether it is namespaced.
KINDS = [
    ("apps/v1", "Deployment", True),
    ("v1", "Pod", True),
    ("v1", "Secret", True),
    ("autoscaling/v1", "HorizontalPodAutoscaler", True),
    ("autoscaling/v2", "HorizontalPodAutoscaler", True),
    ("example.com/v1", "Widget", True),
    ("example.com/v2", "Widget", True),
    ("example.com/v1", "Zone", False),
    ("v1", "Namespace", False),
]


def _content(kind: str, size: int) -> Json:
    pod = {"containers": [{"name": "app", "image": "app:1", "resources": {"limits": {"cpu": 0.5}}}]}
    app = {"app": "web"}
    template = {"metadata": {"labels": app}, "spec": pod}
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    contents: dict[str, Json] = {
        "Deployment": {
            "spec": {"replicas": size, "selector": {"matchLabels": app}, "template": template}
        },
        "Pod": {
            "spec": pod | {"serviceAccountName": "default", "automountServiceAccountToken": False}
        },
        "Secret": {"stringData": {"size": str(size)}},
        "HorizontalPodAutoscaler": {"spec": {"scaleTargetRef": target, "maxReplicas": size + 1}},
        "Namespace": {},
    }
    return contents.get(kind, {"spec": {"replicas": size}})


def _subject(kind: tuple[str, str, bool], name: str, home: str, labels: Json, size: int) -> Json:
    api_version, kind_name, is_namespaced = kind
    fields = _content(kind_name, size) | ({"metadata": {"labels": labels}} if labels else {})
    return document(api_version, kind_name, name, home if is_namespaced else "", **fields)


def _old_subject(kind: tuple[str, str, bool], home: str, index: int) -> Json:
    if kind[1] == "Namespace":
        return _subject(kind, home, "", NAMESPACES[home], 0)
    name = f"old-{index}-{kind[0][-2:]}"
    return _subject(kind, name, home, LABEL_SETS[index], 2 * index)


def _grant(name: str, namespace: str, subject: Json, verbs: list[str], resource: str) -> list[Json]:
    role = "Role" if namespace else "ClusterRole"
    rule = {"apiGroups": ["*"], "resources": [resource], "verbs": verbs}
    reference = {"apiGroup": RBAC.partition("/")[0], "kind": role, "name": name}
    return [
        document(RBAC, role, name, namespace, rules=[rule]),
        document(RBAC, f"{role}Binding", name, namespace, roleRef=reference, subjects=[subject]),
    ]


def state() -> list[Json]:
    objects = [
        cases.open_crd("Widget", versions=("v1", "v2")),
        cases.open_crd("Zone", "Cluster"),
        cases.open_crd("Limit"),
        cases.open_crd("Ceiling", "Cluster"),
        *(_old_subject(KINDS[-1], name, 0) for name in NAMESPACES),
        *_grant("w", "", {"kind": "Group", "name": "writers"}, ["create", "update", "delete"], "*"),
        *_grant("pods", "a", {"kind": "User", "name": "jane"}, ["get"], "pods"),
        *_grant("scale", "", {"kind": "Group", "name": "dev"}, ["get"], "*/scale"),
        *_grant("ci", "b", {"kind": "ServiceAccount", "name": "ci"}, ["get"], "*"),
    ]
    for index, labels in enumerate(LABEL_SETS[:3]):
        fields = {"metadata": {"labels": labels}, "data": {"max": str(2 * index + 1)}}
        for kind, homes in zip(PARAM_KINDS, ["ab", "a", [""]], strict=True):
            for home in homes:
                objects.append(
                    document(kind["apiVersion"], kind["kind"], f"p{index}", home, **fields)
                )
    return objects


def old_subjects() -> list[Json]:
    indexes = range(len(LABEL_SETS))
    return [_old_subject(kind, home, i) for kind in KINDS for home in NAMESPACES for i in indexes]


def random_request(random: Random) -> Json:
    kind, home = random.choice(KINDS), random.choice(list(NAMESPACES))
    labels, size = random.choice(LABEL_SETS), random.randint(0, 6)
    old = _old_subject(kind, home, random.randrange(len(LABEL_SETS)))
    request: Json = {"operation": random.choice(["CREATE", "UPDATE", "UPDATE", "DELETE"])}
    if request["operation"] == "CREATE":
        request["object"] = _subject(kind, random.choice(["new", "other"]), home, labels, size)
    else:
        request["oldObject"] = old
    if request["operation"] == "UPDATE":
        request["object"] = _subject(kind, old["metadata"]["name"], home, labels, size)
        if kind[1] == "Deployment" and random.random() < 0.6:
            request["subresource"] = random.choice(["scale", "status"])
    if random.random() < 0.5:
        request["user"] = random.choice(USERS)
    return request
