"""CRDs and --typed through the commands. What the server says is in cases/custom-resources."""

import json
import unittest

from command_line_test import ROOT, CommandTest, stream

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: leases.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Lease, plural: leases}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          start: {type: string, format: date-time}
          ttl: {type: string, format: duration}
          tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
          size:
            type: integer
            x-kubernetes-validations:
            - rule: 6 / self > 1
"""


def lease(**fields):
    return {"apiVersion": "example.com/v1", "kind": "Lease", "metadata": {"name": "a"}} | fields


def lease_policy(expression):
    named = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "p"}}
    rule = {"apiGroups": ["example.com"], "apiVersions": ["v1"], "resources": ["leases"]}
    spec = {
        "paramKind": {"apiVersion": "example.com/v1", "kind": "Lease"},
        "matchConstraints": {"resourceRules": [rule | {"operations": ["CREATE"]}]},
        "validations": [{"expression": expression}],
    }
    binding = {
        "policyName": "p",
        "validationActions": ["Deny"],
        "paramRef": {"name": "a", "parameterNotFoundAction": "Deny"},
    }
    return stream(
        named | {"kind": "ValidatingAdmissionPolicy", "spec": spec},
        named | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding},
        lease(ttl="2h"),
    )


class CustomResources(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("crd.yaml", CRD)

    def judge(self, document, *flags):
        return self.usher("check", "-p", "crd.yaml", *flags, "-", stdin=json.dumps(document))

    def test_a_denial_is_at_the_line_of_the_fault(self):
        self.write("a.json", json.dumps(lease(size=9), indent=1))
        done = self.usher("check", "-p", "crd.yaml", "a.json")
        self.assertEqual(done.returncode, 1)
        self.assertIn("a.json:7", done.stdout)
        self.assertIn("failed rule: 6 / self > 1", done.stdout)

    def test_a_rule_that_does_not_compile_lets_nothing_through(self):
        self.write("crd.yaml", CRD.replace("self >", "slef >"))
        self.assert_undecided(self.judge(lease()), "crd.yaml:22")
        done = self.usher("lint", "crd.yaml")
        self.assertEqual(done.returncode, 1)
        self.assertIn("crd.yaml:22", done.stdout)

    def test_a_review_is_taken_as_it_stands(self):
        request = {
            "uid": "1",
            "kind": {"group": "example.com", "version": "v1", "kind": "Lease"},
            "resource": {"group": "example.com", "version": "v1", "resource": "leases"},
            "operation": "CREATE",
            "object": lease(size=9),
        }
        review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
        self.assertEqual(self.judge(review | {"request": request}).returncode, 0)

    def test_a_suite_needs_no_policy(self):
        outcomes = {1: "allow", 9: "deny", 0: "error"}
        cases = [{"name": e, "object": lease(size=n), "expect": e} for n, e in outcomes.items()]
        self.write("usher-test.yaml", json.dumps({"policies": ["crd.yaml"], "cases": cases}))
        done = self.usher("test")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_crd_without_rules_does_not_hide_a_policy_that_misses(self):
        self.write("p.json", lease_policy("false"))
        plain = {"apiVersion": "example.com/v1", "kind": "Sample", "metadata": {"name": "a"}}
        case = {"name": "missed", "object": plain, "expect": "skip"}
        crd = str(ROOT / "tests/cases/files/crd/sample.yaml")
        self.write("usher-test.yaml", json.dumps({"policies": [crd, "p.json"], "cases": [case]}))
        done = self.usher("test")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_objects_and_parameters_are_typed_only_on_request(self):
        self.write("p.json", lease_policy("object.ttl < params.ttl"))
        for ttl, plain, typed in [("90m", 1, 0), ("10h", 0, 1)]:
            self.assertEqual(self.judge(lease(ttl=ttl), "-p", "p.json").returncode, plain)
            self.assertEqual(
                self.judge(lease(ttl=ttl), "-p", "p.json", "--typed").returncode, typed
            )

    def test_a_suite_may_ask_for_typed_objects(self):
        self.write("p.json", lease_policy("object.tags == ['b', 'a']"))
        case = {"name": "any order", "object": lease(tags=["a", "b"]), "expect": "allow"}
        for typed, status in [(True, 0), (False, 1)]:
            suite = {"policies": ["crd.yaml", "p.json"], "typed": typed, "cases": [case]}
            self.write("usher-test.yaml", json.dumps(suite))
            self.assertEqual(self.usher("test").returncode, status)

    def test_built_in_kinds_are_typed_too(self):
        secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: v}}"
        expression = "object.data.k == b'v' && type(object.metadata.creationTimestamp) != string"
        done = self.usher("eval", "--typed", "-f", "-", expression, stdin=secret)
        self.assertEqual(done.stdout, "true\n", done.stderr)

    def test_advice_on_what_needs_typed_objects(self):
        for expression, advised in [
            ("object.start + object.ttl < params.start", True),
            ("object.ttl > duration('1h')", True),
            ("object.start.getHours() == 1", True),
            ("object.tags == params.tags", True),
            ("size(object.tags + ['a']) < 3", True),
            ("timestamp(object.start) + duration(object.ttl) < timestamp(params.start)", False),
            ("object.tags != [] && object.ttl == '1h'", False),
        ]:
            self.write("p.json", lease_policy(expression))
            done = self.usher("lint", "-p", "crd.yaml", "p.json")
            self.assertEqual("needs-typed" in done.stdout, advised, expression + done.stderr)


if __name__ == "__main__":
    unittest.main()
