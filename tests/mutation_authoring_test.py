"""`lint` and `test` on mutating policies."""

import json

from change_test import core
from command_line_test import CommandTest, policy, stream
from mutation_test import SECRET, mutating, setting

MAP = core("ConfigMap", "c", data={"a": "1"})
POD = core("Pod", "p", spec={"containers": [{"name": "app", "image": "app:1", "args": ["x"]}]})


def in_spec(fields):
    return f"Object{{spec: Object.spec{{{fields}}}}}"


def in_container(fields):
    return in_spec(f"containers: [Object.spec.containers{{name: 'c', {fields}}}]")


def patch(*operations):
    literals = (
        f"JSONPatch{{op: '{op}', path: '{path}'{''.join(f', value: {one}' for one in value)}}}"
        for op, path, *value in operations
    )
    return f"[{', '.join(literals)}]"


def matching(*resources):
    rules = [
        {"apiGroups": [group], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"]}
        | {"resources": [name]}
        for name, _, group in (resource.partition(".") for resource in resources)
    ]
    return {"matchConstraints": {"resourceRules": rules}}


class Lint(CommandTest):
    def reports(self, documents):
        done = self.usher("lint", "-o", "jsonl", "-", stdin=documents)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def advice(self, documents):
        reports = self.reports(documents)
        self.assertTrue(reports and all(report["valid"] for report in reports), reports)
        return [advice["id"] for report in reports for advice in report["advice"]]

    def assert_advice(self, cases, **spec):
        for expression, expected in cases.items():
            with self.subTest(expression):
                documents = mutating("m", expression, **matching("pods") | spec)
                self.assertEqual(self.advice(documents), expected.split())

    def test_an_invalid_policy_is_refused_in_the_servers_words(self):
        report = self.reports(mutating("m"))[0]
        self.assertFalse(report["valid"])
        self.assertIn("spec.mutations: Required value", report["message"])

    def test_a_validating_policy_of_the_same_name_is_another_policy(self):
        named = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "m"}}
        spec = {"policyName": "m", "validationActions": ["Deny"]}
        binding = stream(named | {"kind": "ValidatingAdmissionPolicyBinding", "spec": spec})
        self.assertEqual(self.advice(setting("m", "a", "'1'") + binding), ["missing-policy"])

    def test_apply_configurations(self):
        self.assert_advice(
            {
                in_container("image: 'i'"): "",
                in_container("resources: Object.spec.containers.resources{limits: {'cpu': 1}}"): "",
                in_container("image: object.spec.imag"): "unknown-field",
                in_container("args: ['a']"): "atomic-field",
                in_spec("tolerations: oldObject.?spec.?tolerations.orValue([])"): "atomic-field",
                in_spec("nodeSelector: {'a': 'b'}"): "atomic-field",
                in_container("imag: 'i'"): "sets-unknown-field",
                in_spec("securityContext: {'runAsUsr': 1}"): "sets-unknown-field",
                in_spec("containers: [Object.spec.container{name: 'c'}]"): "wrong-type-name",
                in_spec("hostPID: 'true'"): "wrong-type",
                in_spec("hostname: null"): "wrong-type",
                in_spec("containers: [{'name': 'c'}]"): "wrong-type",
            }
        )

    def test_json_patches(self):
        tolerations = "/spec/tolerations"
        self.assert_advice(
            {
                patch(("add", tolerations, "[{'key': 'k'}]")): "",
                patch(("add", tolerations + "/-", "Object.anything{key: 'k'}")): "",
                patch(("add", "/metadata/labels/a~1b", "'v'")): "",
                patch(("add", "/parked", "1"), ("remove", "/parked")): "",
                patch(("add", "/spec/containers/0/imag", "'i'")): "sets-unknown-field",
                patch(("add", tolerations, "[{'ky': 'k'}]")): "sets-unknown-field",
                patch(("add", "/metadata/labels/a", "1")): "wrong-type",
                patch(("add", tolerations, "[Object.t{key: 'k'}]")): "object-in-patch-value",
            }
        )

    def test_a_second_round(self):
        append = ("add", "/spec/containers/0/args/-", "'a'")
        removal = patch(("remove", "/metadata/labels/a"))
        args = "object.spec.containers[0].?args.orValue([])"
        again = {"reinvocationPolicy": "IfNeeded"}
        self.assert_advice(
            {
                patch(append): "not-idempotent",
                removal: "not-idempotent",
                patch(("add", "/metadata/labels/a", "'v'")): "",
                patch(("remove", "/spec/priority")): "",
                patch(("add", "/spec/containers/0/args", "[]"), append): "",
                patch(("test", "/spec/containers/0/args", "[]"), append): "",
                patch(append) + " + (has(object.spec.os) ? [] : [])": "not-idempotent",
                f"[] + (size({args}) > 0 ? [] : {patch(append)})": "",
            },
            **again,
        )
        unmarked = [{"name": "c", "expression": "!has(object.spec.containers[0].args)"}]
        self.assert_advice({patch(append): ""}, matchConditions=unmarked, **again)
        selects = {"matchResources": {"objectSelector": {"matchLabels": {"a": "b"}}}}
        self.assert_advice({removal: ""}, binding=selects, **again)

    def test_a_guard_keeps_a_kind_away(self):
        for_pods, for_others = in_spec("hostname: 'h'"), in_spec("paused: true")
        self.assert_advice(
            {
                for_pods: "sets-unknown-field",
                f"object.kind == 'Pod' ? {for_pods} : {for_others}": "",
                f"has(object.spec.template) ? {for_others} : {for_pods}": "",
            },
            **matching("pods", "deployments.apps"),
        )
        self.assert_advice({for_pods: ""}, **matching("widgets.example.com"))
        scale = matching("deployments/scale.apps")
        self.assert_advice({in_spec("replicas: 1"): "apply-on-scale"}, **scale)


class Suites(CommandTest):
    def run_case(self, state, *flags, **case):
        self.write("p.json", state)
        case = {"name": "c", "object": MAP, "expect": "allow"} | case
        self.write("usher-test.yaml", json.dumps({"policies": "p.json", "cases": [case]}))
        return self.usher("test", *flags)

    def assert_status(self, status, state, **case):
        done = self.run_case(state, **case)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_a_part_is_compared_and_a_failure_shows_a_diff(self):
        state = setting("m", "b", "'2'")
        self.assert_status(0, state, mutated={"data": {"b": "2", "c": None}})
        shown = self.assert_status(1, state, mutated={"data": {"a": None, "b": "3", "c": "4"}})
        for line in ('+ data.a: "1"', '- data.b: "3"', '+ data.b: "2"', '- data.c: "4"'):
            self.assertIn(line, shown)

    def test_an_item_must_be_there_once_and_scalars_are_compared_whole(self):
        append = patch(("add", "/spec/tolerations/-", "{'key': 'k', 'operator': 'Exists'}"))
        case = {"object": POD, "mutated": {"spec": {"tolerations": [{"key": "k"}]}}}
        for again, status in {"Never": 0, "IfNeeded": 1}.items():
            state = mutating("m", append, resource="pods", reinvocationPolicy=again)
            self.assert_status(status, state, **case)
        part = {"spec": {"containers": [{"name": "app", "args": []}]}}
        shown = self.assert_status(1, state, object=POD, mutated=part)
        self.assertIn('+ spec.containers[0].args: ["x"]', shown)

    def test_the_whole_object_is_what_render_prints(self):
        state = mutating("m", in_spec("hostname: 'h'"), resource="pods")
        self.write("p.json", state)
        self.write(
            "whole.yaml", self.usher("render", "-p", "p.json", "-", stdin=stream(POD)).stdout
        )
        case = {"object": POD, "mutatedExactly": "whole.yaml"}
        self.assert_status(0, state, **case)
        shown = self.assert_status(1, state, patch={"spec": {"subdomain": "s"}}, **case)
        self.assertIn('+ spec.subdomain: "s"', shown)

    def test_an_object_that_depends_on_the_order_fails(self):
        state = setting("m", "b", "'1'") + setting("n", "b", "'2'")
        self.assertIn("conflict", self.assert_status(1, state, mutated={"data": {"b": "2"}}))

    def test_a_diff_hides_a_secret(self):
        state = mutating("m", "Object{type: 'Opaque'}", resource="secrets")
        case = {"object": SECRET, "mutated": {"data": {"password": "aHVudGVyMiE="}}}
        self.assert_status(0, state, **case)
        case["mutated"] = {"data": {"password": "b3RoZXI="}}
        self.assertNotRegex(self.assert_status(1, state, **case), "aHVudGVy|b3RoZXI")
        self.assertIn("aHVudGVy", self.run_case(state, "--show-secrets", **case).stdout)

    def test_an_expectation_that_could_not_fail_is_an_error(self):
        self.assert_status(2, setting("m", "b", "'2'"), mutated={})
        self.assert_status(2, setting("m", "b", "'2'"), mutated=MAP, expect="deny")

    def test_outcomes(self):
        self.assert_status(0, setting("m", "b", "'2'"), object=POD, expect="skip")
        for failure_policy in ("Fail", "Ignore"):
            state = setting("m", "b", "2", failurePolicy=failure_policy)
            self.assert_status(0, state, expect="error")
        state = setting("m", "b", "'2'")
        self.assert_status(0, state, patch={"metadata": {"name": None}}, expect="error")
        self.assert_status(0, state + policy("!('b' in object.data)"), expect="deny")

    def test_a_mutation_is_covered_once_it_changes_an_object(self):
        state = mutating(
            "m",
            "Object{data: {'a': variables.one}}",
            "Object{data: {'b': '2'}}",
            variables=[{"name": "one", "expression": "has(object.data) ? '1' : 'none'"}],
            matchConditions=[
                {"name": "c", "expression": "has(object.data) || request.dryRun == true"}
            ],
        )
        done = self.run_case(state, "--min-coverage", "100", "-o", "jsonl")
        coverage = json.loads(done.stdout.splitlines()[-1])["coverage"]
        self.assertEqual((done.returncode, coverage["percent"]), (1, 50))
        self.assertEqual([one["changedObject"] for one in coverage["mutations"]], [False, True])
        never_run = [one["expression"] for one in coverage["branchesNeverRun"]]
        self.assertEqual(never_run, ["request.dryRun == true", "'none'"])
