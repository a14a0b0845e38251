"""`usher diff`, `test --generate` and `lint --prove`."""

import json
import os
import subprocess

from change_test import core, crd
from command_line_test import HOSTILE, USHER, CommandTest, stream

GROUP = "admissionregistration.k8s.io/v1"
CONTAINERS = "object.spec.containers"


def rule(resources, operations=("CREATE", "UPDATE"), group=""):
    lists = {"resources": resources.split(), "operations": list(operations)}
    return {"apiGroups": [group], "apiVersions": ["*"]} | lists


def enforce(*expressions, on=None, name="p", binding=None, **spec):
    spec["matchConstraints"] = {"resourceRules": on or [rule("pods")]}
    spec["validations"] = [{"expression": text} for text in expressions]
    named = {"apiVersion": GROUP, "metadata": {"name": name}}
    bound = {"policyName": name, "validationActions": ["Deny"]} | (binding or {})
    return [
        named | {"kind": "ValidatingAdmissionPolicy", "spec": spec},
        named | {"kind": "ValidatingAdmissionPolicyBinding", "spec": bound},
    ]


def each_container(test):
    return f"{CONTAINERS}.all(c, {test})"


WORKLOADS = [rule("pods"), rule("deployments", group="apps"), rule("cronjobs", group="batch")]
SPECS = {
    "Pod": "object.spec",
    "Deployment": "object.spec.template.spec",
    "CronJob": "object.spec.jobTemplate.spec.template.spec",
}

# Each pair means the same.
REWRITES = [
    (
        each_container(
            "!has(c.securityContext) || !has(c.securityContext.privileged) "
            "|| !c.securityContext.privileged"
        ),
        each_container("!c.?securityContext.?privileged.orValue(false)"),
    ),
    (
        "has(object.metadata.labels) && 'team' in object.metadata.labels",
        "object.metadata.?labels.orValue({}).exists(k, k == 'team')",
    ),
    (
        each_container("has(c.readinessProbe)"),
        f"size({CONTAINERS}.filter(c, !has(c.readinessProbe))) == 0",
    ),
    (
        each_container("c.image.startsWith('a.io/') || c.image.startsWith('b.io/')"),
        f"{CONTAINERS}.map(c, c.image).all(i, i.matches('^[ab][.]io/'))",
    ),
    (
        each_container("c.name != 'x'") + " && (!has(object.spec.initContainers) "
        "|| object.spec.initContainers.all(c, c.name != 'x'))",
        f"!('x' in ({CONTAINERS} + object.spec.?initContainers.orValue([])).map(c, c.name))",
    ),
    (
        each_container("!quantity(c.resources.limits.cpu).isGreaterThan(quantity('2'))"),
        each_container("quantity(c.resources.limits.cpu).compareTo(quantity('2000m')) <= 0"),
    ),
    ("object.spec.?priority.orValue(0) + 1 > 5", "object.spec.?priority.orValue(0) >= 5"),
    (
        each_container("c.args.sortBy(a, size(a))[0] == 'x'"),
        f"!{CONTAINERS}.exists(d, d.args.sortBy(b, size(b))[0] != 'x')",
    ),
]

# The second of each pair admits more, and nothing less.
HOLES = [
    (each_container("c.image.startsWith('a.io/')"), each_container("c.image.startsWith('a.io')")),
    (f"size({CONTAINERS}) <= 10", f"size({CONTAINERS}) <= 11"),
    ("size(object.metadata.name) < 40", "size(object.metadata.name) <= 40"),
    (
        each_container("quantity(c.resources.limits.memory).isLessThan(quantity('1Gi'))"),
        each_container("quantity(c.resources.limits.memory).isLessThan(quantity('2Gi'))"),
    ),
    (
        each_container("c.image.split(':')[1] in ['1', '2']"),
        each_container("c.image.split(':')[1] in ['1', '2', '3']"),
    ),
    ("false", "'admins' in request.userInfo.groups"),
    ("false", "request.userInfo.extra['scope'][0] == 'ops'"),
    ("false", "object.spec.priorityClassName == 'high'"),
    ("false", "namespaceObject.metadata.labels.tier == 'open'"),
    ("false", f"{CONTAINERS}[0].volumeMounts.exists(m, m.mountPath == '/etc')"),
    ("false", "authorizer.group('').resource('nodes').check('delete').allowed()"),
    (
        f"oldObject == null || {CONTAINERS}[0].image == oldObject.spec.containers[0].image",
        "true",
    ),
]


class DiffTest(CommandTest):
    def diff(self, old, new, *flags):
        self.write("old.json", stream(*old))
        self.write("new.json", stream(*new))
        done = self.usher("diff", "-o", "jsonl", *flags, "old.json", "new.json")
        self.assertTrue(done.stdout, done.stderr)
        return done.returncode, json.loads(done.stdout)

    def results(self, old, new, *flags):
        """Those of both directions. Each example is replayed with `check`."""
        status, row = self.diff(old, new, *flags)
        for direction, found in row.items():
            for example in found.get("examples", []):
                verdicts = [self.is_allowed(state, example) for state in (old, new)]
                self.assertEqual(verdicts, [direction == "newlyDenied", direction != "newlyDenied"])
        results = [found["result"] for found in row.values()]
        self.assertEqual(status, 1 if "example" in results else 2 * (set(results) != {"none"}))
        return results

    def is_allowed(self, state, example):
        self.write("p.json", stream(*state, *example.get("state", [])))
        user = example.get("user", {})
        flags = ["--operation", example["operation"], "--as", user.get("username", "usher")]
        flags += [f"--as-group={group}" for group in user.get("groups", [])]
        flags += [f"--as-extra={k}={v}" for k, each in user.get("extra", {}).items() for v in each]
        if "subresource" in example:
            flags += ["--subresource", example["subresource"]]
        if "oldObject" in example:
            self.write("was.json", stream(example["oldObject"]))
            flags += ["--old", "was.json"]
        done, rows = self.check(*flags, "--no-pods", "-", stdin=stream(example["object"]))
        self.assertTrue(rows, done.stderr)
        return rows[0]["allowed"]


class Expressions(DiffTest):
    def test_rewrites_are_proved(self):
        for old, new in REWRITES:
            with self.subTest(new):
                self.assertEqual(self.results(enforce(old), enforce(new)), ["none", "none"])

    def test_three_validations_by_kind_equal_one_over_a_variable(self):
        test = "{}.containers.all(c, has(c.livenessProbe))"
        by_kind = [f"object.kind != '{k}' || {test.format(spec)}" for k, spec in SPECS.items()]
        choice = "".join(f"object.kind == '{k}' ? {spec} : " for k, spec in SPECS.items()) + "null"
        variables = [{"name": "pod", "expression": choice}]
        new = enforce(test.format("variables.pod"), on=WORKLOADS, variables=variables)
        self.assertEqual(self.results(enforce(*by_kind, on=WORKLOADS), new), ["none", "none"])

    def test_holes_are_found(self):
        for old, new in HOLES:
            with self.subTest(new):
                self.assertEqual(self.results(enforce(old), enforce(new)), ["example", "none"])

    def test_what_cannot_be_proved_is_not_called_none(self):
        counted = f"size({CONTAINERS}.filter(c, c.name.startsWith('a')))"
        old, new = enforce(f"{counted} <= 20"), enforce(f"{counted} <= 21")
        self.assertEqual(self.results(old, new), ["bounded", "none"])
        old, new = (
            enforce("object.metadata.name.upperAscii().lowerAscii() != 'a_'"),
            enforce("true"),
        )
        _, row = self.diff(old, new, "--only", "admitted", "--timeout", "20")
        self.assertEqual(list(row), ["newlyAdmitted"])
        self.assertEqual(row["newlyAdmitted"]["result"], "unknown")


class States(DiffTest):
    HOST_PID = "!object.spec.?hostPID.orValue(false)"

    def test_an_unchanged_policy_still_denies(self):
        old, other = enforce(self.HOST_PID), enforce(self.HOST_PID, name="other")
        self.assertEqual(self.results(old + other, other), ["none", "none"])
        other = enforce("object.metadata.labels.team == 'a'", name="other")
        self.assertEqual(self.results(old + other, other), ["example", "none"])

    def test_bindings_rules_and_failure_policies(self):
        old = enforce("object.spec.hostname == 'a'")
        selector = {"matchExpressions": [{"key": "env", "operator": "NotIn", "values": ["dev"]}]}
        for change in (
            {"binding": {"validationActions": ["Warn"]}},
            {"binding": {"matchResources": {"namespaceSelector": selector}}},
            {"binding": {"matchResources": {"objectSelector": selector}}},
            {"on": [rule("pods", ["CREATE"])]},
            {"on": [rule("pods") | {"resourceNames": ["web"]}]},
            {"failurePolicy": "Ignore"},
            {"matchConditions": [{"name": "a", "expression": "request.namespace != 'x'"}]},
        ):
            with self.subTest(change):
                new = enforce("object.spec.hostname == 'a'", **change)
                self.assertEqual(self.results(old, new), ["example", "none"])

    def test_every_kind_of_request(self):
        for matched, expression in (
            (rule("configmaps", ["DELETE"]), "oldObject.metadata.name != 'keep'"),
            (rule("deployments/scale", ["UPDATE"], "apps"), "object.spec.replicas < 9"),
            (rule("pods/exec", ["CONNECT"]), "!has(object.tty)"),
            (rule("pods/ephemeralcontainers"), "!has(object.spec.ephemeralContainers)"),
            (rule("clusterroles", group="rbac.authorization.k8s.io"), "size(object.rules) > 0"),
            (rule("gateways", group="mesh.example.org"), "object.spec.port != 80"),
            (rule("*", group="*"), "object.kind != 'Gadget'"),
        ):
            with self.subTest(matched):
                states = enforce("true", on=[matched]), enforce(expression, on=[matched])
                self.assertEqual(self.results(*states), ["none", "example"])

    def test_a_crd_says_which_objects_are_valid(self):
        on = [rule("hoses", group="garden.example.com")]
        old, new = ([crd(), *enforce(f"object.?size.orValue(0) < {n}", on=on)] for n in (3, 4))
        self.assertEqual(self.results(old, new), ["example", "none"])

    def test_parameters(self):
        def state(kind, **data):
            binding = {"paramRef": {"name": "a", "parameterNotFoundAction": "Deny"}}
            expression = "object.spec.hostname == params.data.host"
            param_kind = {"apiVersion": "v1", "kind": kind}
            policy = enforce(expression, paramKind=param_kind, binding=binding)
            return [core(kind, "a", "shop", data=data), *policy]

        changed = state("ConfigMap", host="a"), state("ConfigMap", host="b")
        self.assertEqual(self.results(*changed), ["example", "example"])
        self.assertEqual(
            self.results(changed[0], state("ConfigMap", host="a", b="c")), ["none"] * 2
        )
        _, row = self.diff(state("Secret", host="c2VjcmV0"), state("Secret", host="b3RoZXI0"))
        self.assertNotRegex(json.dumps(row), "c2VjcmV0|b3RoZXI0|none")

    def test_a_namespace_that_changes_its_labels(self):
        selector = {"namespaceSelector": {"matchLabels": {"env": "prod"}}}
        policy = enforce(self.HOST_PID, binding={"matchResources": selector})
        old, new = ([core("Namespace", "shop", labels={"env": e}), *policy] for e in ("prod", "a"))
        self.assertEqual(self.results(old, new), ["example", "none"])

    def test_a_change_that_no_formula_covers_is_never_none(self):
        policy = enforce(self.HOST_PID)
        quota = core("ResourceQuota", "a", "shop", spec={"hard": {"services": "3"}})
        self.assertEqual(self.results(policy, [quota, *policy]), ["unknown", "unknown"])
        strict = core("Namespace", "a", labels={"pod-security.kubernetes.io/enforce": "restricted"})
        self.assertEqual(self.results(policy, [strict, *policy]), ["unknown", "example"])

    def test_policies_that_nothing_binds_are_an_error(self):
        self.write("a.json", stream(enforce("true")[0]))
        self.write("b.json", stream(enforce("false")[0]))
        self.assertEqual(self.usher("diff", "a.json", "b.json").returncode, 2)
        self.assertEqual(self.usher("diff", "--bind-all", "a.json", "b.json").returncode, 1)

    def test_manifests_are_listed_without_a_solver(self):
        self.diff(enforce("true"), enforce("object.metadata.name != 'b'"))
        containers = [{"name": "a", "image": "a"}]
        self.write(
            "m.json", stream(*(core("Pod", n, spec={"containers": containers}) for n in "ab"))
        )
        command = [USHER, "diff", "--objects", "m.json", "old.json", "new.json"]
        options = {"cwd": self.folder, "capture_output": True, "text": True}
        done = subprocess.run(command, env=os.environ | {"PATH": "/nowhere"}, **options)
        self.assertEqual(done.returncode, 1)
        self.assertIn("m.json:2: Pod b", done.stdout)
        self.assertIn("apt install z3", done.stderr)

    def test_text_stays_text(self):
        self.diff(enforce("true"), enforce(f"object.spec.containers[0].args[0] != {HOSTILE!r}"))
        self.write("old.json", stream(*enforce("has(object.spec.containers[0].args)")))
        printed = self.usher("diff", "old.json", "new.json").stdout
        self.assertIn("# <-- spec.containers[0].args[0]", printed)
        self.assertNotRegex(printed, "\x1b|\u202e")


class Authoring(CommandTest):
    def test_generated_cases_pass_and_cover_everything(self):
        policies = enforce(*(new for _, new in HOLES[:10]), name="pods")
        policies += enforce(
            "object.spec.replicas < 9", on=[rule("deployments/scale", group="apps")]
        )
        self.write("policies/all.json", stream(*policies))
        self.write("usher-test.yaml", self.usher("test", "--generate", "policies").stdout)
        done = self.usher("test", "--min-coverage", "100")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("would refuse", done.stdout)

    def test_lint_proves_what_a_validation_cannot_do(self):
        expressions = {
            each_container("c.name != 'a' || c.name != 'b'"): ["never-fails"],
            each_container("c.name == 'a' && c.name == 'b'"): ["never-passes"],
            each_container("c.securityContext.runAsUser > 0"): ["can-err"],
            each_container("c.name != 'a'"): [],
            "false": [],
        }
        for expression, wanted in expressions.items():
            with self.subTest(expression):
                self.write("p.json", stream(*enforce(expression)))
                done = self.usher("lint", "--prove", "-o", "jsonl", "p.json")
                advice = json.loads(done.stdout.splitlines()[0])["advice"]
                proved = ("never-fails", "never-passes", "never-runs", "can-err")
                self.assertEqual([a["id"] for a in advice if a["id"] in proved], wanted)
