"""Generates policies and bindings for the objects of `world`, a few of them invalid."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from harness import Json, cases

from differential import world

_ASK = "authorizer.group('').resource('pods').namespace('a').check('get')"

# Each is true of some requests, false of others, and fails on yet others.
_CONDITIONS = [
    "true",
    "true",
    "false",
    "  false\n",
    "1 > 2 ||\n  false",
    "object.spec.replicas <= 3",
    "object.?spec.?replicas.orValue(0) < 5",
    "oldObject == null || object.spec == oldObject.spec",
    "has(object.metadata.labels)",
    "object.metadata.labels.env == 'prod'",
    "object.apiVersion.endsWith('v1')",
    "request.operation != 'DELETE'",
    "request.subResource == 'scale'",
    "request.resource == request.requestResource",
    "request.kind.version == 'v1'",
    "request.namespace == 'a'",
    "'dev' in request.userInfo.groups",
    "namespaceObject == null",
    "namespaceObject.metadata.labels.env != 'dev'",
    f"{_ASK}.allowed()",
    "authorizer.requestResource.check('get').allowed()",
    "authorizer.serviceAccount('b', 'ci').group('').resource('x').namespace(request.namespace)"
    ".check('get').allowed()",
    f"[1, 2, 3].all(n, !{_ASK}.errored())",
]
_PARAM_CONDITIONS = ["object.spec.replicas <= int(params.data.max)", "params == null"]
_PARAM_CONDITIONS += ["params.metadata.name != 'p1'"]
_COSTLY = f"[1, 2].all(n, !{_ASK}.errored())"

# Values of any type, which messages and annotations show.
_VALUES = [
    *(f"request.{name}" for name in ["kind", "resource", "requestKind", "requestResource"]),
    *(f"request.{name}" for name in ["name", "namespace", "requestSubResource"]),
    # A precondition's value is a uid, which the server picks at random.
    "request.options.transformMap(k, v, k == 'preconditions' ? dyn(v.map(f, f)) : v)",
    *(f"object.{name}" for name in ["apiVersion", "kind", "spec.replicas", "metadata.labels"]),
    *(f"object.{name}" for name in ["metadata.generation", "metadata.annotations", "data"]),
    *(f"oldObject.{name}" for name in ["apiVersion", "metadata.labels", "metadata.generation"]),
    "request.userInfo.groups",
    "namespaceObject.metadata.labels",
    "namespaceObject.status",
    "' padded '",
    "''",
    "'two\\nlines'",
    "'<&>'",
]
_FAULTS = ["object.spec.paused", "nope", "1 +", "", "params == null", "variables.nope", "1 == 1.0"]

_RESOURCES = ["*", "*/*", "deployments", "deployments/*", "*/scale", "deployments/status", "pods"]
_RESOURCES += ["secrets", "widgets", "zones", "namespaces", "horizontalpodautoscalers"]


class PolicyGenerator:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._has_params = False
        self._variables: list[str] = []

    def policy_and_bindings(self, name: str) -> list[Json]:
        self._has_params, self._variables = self._chance(0.4), []
        spec: Json = {"matchConstraints": self._match(has_rules=True)}
        if self._has_params:
            unknown = {"apiVersion": "example.com/v1", "kind": "Unknown"}
            spec["paramKind"] = self._pick([*world.PARAM_KINDS * 8, unknown])
        spec |= self._some(0.4, failurePolicy=self._pick(["Fail", "Ignore"]))
        spec |= self._some(0.3, matchConditions=self._several(self._match_condition, 2))
        if self._chance(0.4):
            spec["variables"] = self._several(self._variable, 3)
        spec["validations"] = self._several(self._validation, 3)
        spec |= self._some(0.3, auditAnnotations=self._several(self._annotation, 2))
        if self._chance(0.06):
            self._strain_a_budget(spec)
        bindings = self._several(lambda index: self._binding(f"{name}-{index}", name), 2)
        return [cases.policy(name, **spec), *bindings]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _pick(self, choices: Sequence[Any], invalid: Any = None) -> Any:
        return (
            invalid if invalid is not None and self._chance(0.01) else self._random.choice(choices)
        )

    def _some(self, probability: float, **fields: Any) -> Json:
        return {key: value for key, value in fields.items() if self._chance(probability)}

    def _several(self, make: Callable[[int], Json], most: int) -> list[Json]:
        return [make(index) for index in range(self._random.randint(1, most))]

    def _all_or_few(self, choices: list[str], invalid: str) -> list[str]:
        if self._chance(0.65):
            return ["*"]
        return sorted({self._pick(choices, invalid), self._pick(choices)})

    def _selector(self) -> Json:
        key, operator = self._pick(["env", "tier"], "-"), self._pick(["In", "NotIn"], "Is")
        requirements = [
            {
                "key": key,
                "operator": operator,
                "values": self._pick([["prod"], ["dev", "web"]], []),
            },
            {"key": key, "operator": self._pick(["Exists", "DoesNotExist"])},
            {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["b"]},
        ]
        labels = self._pick(world.LABEL_SETS)
        return self._some(0.3, matchLabels=labels) | self._some(
            0.7, matchExpressions=[self._pick(requirements)]
        )

    def _rule(self, _: int) -> Json:
        resources = sorted({self._pick(_RESOURCES, ""), self._pick(_RESOURCES[2:])}, reverse=True)
        return {
            "apiGroups": self._all_or_few(["", "apps", "example.com", "autoscaling"], "*"),
            "apiVersions": self._all_or_few(["v1", "v2"], ""),
            "operations": self._all_or_few(["CREATE", "UPDATE", "DELETE", "CONNECT"], "PATCH"),
            "resources": self._pick([["*"], ["*/*"], resources, resources[:1]]),
        } | self._some(
            0.12,
            scope=self._pick(["*", "Cluster", "Namespaced"], "All"),
            resourceNames=self._pick([["new"], ["a", "old-1-v1", "old-2-v2"], ["*"]], ["a/b"]),
        )

    def _match(self, has_rules: bool) -> Json:
        rules = {"resourceRules": self._several(self._rule, 3)} if has_rules else {}
        return rules | self._some(
            0.2,
            namespaceSelector=self._selector(),
            objectSelector=self._selector(),
            excludeResourceRules=[self._rule(0)],
            matchPolicy=self._pick(["Exact", "Equivalent"], "Loose"),
        )

    def _condition(self) -> str:
        if self._chance(0.01):
            return str(self._pick(_FAULTS))
        choices = _CONDITIONS + (_PARAM_CONDITIONS * 4 if self._has_params else [])
        choices += [f"dyn(variables.{name}) == true" for name in self._variables] * 4
        text = self._pick(choices)
        return str(
            text if self._chance(0.8) else f"{text} {self._pick(['&&', '||'])} {self._condition()}"
        )

    def _value(self) -> str:
        choices = _VALUES + (["params.data", "params.kind"] * 4 if self._has_params else [])
        return str(self._pick(choices + [f"variables.{name}" for name in self._variables] * 6))

    def _text(self) -> str:
        return str(self._pick([f"'%s'.format([{self._value()}])"], f"{_ASK}.reason()"))

    def _match_condition(self, index: int) -> Json:
        return {"name": self._pick([f"m{index}"], "m 0"), "expression": self._condition()}

    def _variable(self, index: int) -> Json:
        expression = self._condition() if self._chance(0.5) else self._value()
        self._variables.append(self._pick([f"v{index}"] * 9 + ["v0"], "in"))
        # A repeated name that reads a variable can close a cycle, which crashes the server.
        if self._variables[-1] in self._variables[:-1] and "variables." in expression:
            expression = "true"
        return {"name": self._variables[-1], "expression": expression}

    def _validation(self, index: int) -> Json:
        return {"expression": self._condition()} | self._some(
            0.4,
            message=self._pick([f"number {index}", " spaced "], "two\nlines"),
            messageExpression=self._text(),
            reason=self._pick(["Invalid", "Forbidden", "RequestEntityTooLarge"], "Unauthorized"),
        )

    def _annotation(self, index: int) -> Json:
        value = self._pick([self._text()] * 8 + ["null", f"{_ASK}.reason()"], "1")
        return {"key": self._pick([f"k{index}"], "k/0"), "valueExpression": value}

    def _strain_a_budget(self, spec: Json) -> None:
        if self._chance(0.5):
            names = [f"c{index}" for index in range(self._random.randint(3, 4))]
            spec.setdefault("matchConditions", []).extend(
                {"name": name, "expression": _COSTLY} for name in names
            )
        else:
            spec["validations"] += [{"expression": _COSTLY}] * self._random.randint(13, 15)

    def _binding(self, name: str, policy: str) -> Json:
        actions = [["Deny"], ["Warn"], ["Warn"], ["Audit"], ["Warn", "Audit"], ["Audit", "Deny"]]
        spec = {"policyName": policy, "validationActions": self._pick(actions, ["Deny", "Warn"])}
        spec |= self._some(0.35, matchResources=self._match(has_rules=self._chance(0.5)))
        if self._chance(0.9 if self._has_params else 0.1):
            by_name = {"name": self._pick(["p0", "p1", "p2", "gone"])}
            by_labels = {"selector": self._selector()}
            spec["paramRef"] = {
                **self._pick([by_name, by_name, by_labels], by_name | by_labels),
                **self._some(0.4, namespace=self._pick(["a", "a", "c"])),
                "parameterNotFoundAction": self._pick(["Allow", "Allow", "Deny"], "Warn"),
            }
        return cases.binding(name, **spec)
