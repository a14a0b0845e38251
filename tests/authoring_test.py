"""What the author of a policy meets: lint's noise and switches, explanations, and eval."""

import json
import re

from command_line_test import ROOT, CommandTest, stream
from lsp_test import BINDING, DEPLOYMENT, policy

CONTAINERS = "object.spec.template.spec.containers"
PARAMETER = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: limits}\ndata: {most: '5'}\n"
WITH_PARAMETER = BINDING.replace(
    "[Deny]", "[Deny], paramRef: {name: limits, parameterNotFoundAction: Deny}"
)


class Authoring(CommandTest):
    def give(self, expression, more=""):
        text = policy(json.dumps(expression)) + more
        self.write("state.yaml", "---\n".join([text, WITH_PARAMETER, PARAMETER]))

    def test_false_alarms_are_counted_and_stay_in_json(self):
        for expression in (
            f"{CONTAINERS}.all(c, has(c.resources.limits))",
            "object.metadata.?labels.orValue(null) != null",
            "'labels' in object.metadata && size(object.spec.selector) > 0",
        ):
            self.give(expression)
            done = self.usher("lint", "--strict", "state.yaml")
            self.assertEqual(done.returncode, 0, done.stdout)
            self.assertRegex(done.stdout, r"\A.*1 false alarm of the server's type checker\n\Z")
            self.assertIn(
                "expressionWarnings", self.usher("lint", "-o", "jsonl", "state.yaml").stdout
            )
        self.give("object.spec.minReadySeconds == 'a'")
        self.assertIn("type checker warns", self.usher("lint", "state.yaml").stdout)

    def test_advice_is_switched_off_by_id(self):
        def lint(*flags):
            return self.usher("lint", "--strict", *flags, "bare.yaml")

        text = policy(f"{CONTAINERS}.all(c, c.image != '')")
        self.write("bare.yaml", text)
        self.assertEqual(lint("--bind-all").returncode, 1)
        self.assertEqual(lint("--skip-advice", "containers-only").returncode, 1)
        self.assertEqual(lint("--skip-advice", "containers-only", "--bind-all").returncode, 0)
        self.assert_undecided(lint("--skip-advice", "container-only"), 'mean "containers-only"')
        self.write("settings.yaml", "skipAdvice: [containers-only]\nbindAll: true\n")
        self.assertEqual(lint("--config", "settings.yaml").returncode, 0)
        for ids, status in (
            ("containers-only, unbound-policy", 0),
            ("containers-only, unbound-policy, x", 1),
        ):
            annotated = f"{{name: p, annotations: {{usher/skip-advice: '{ids}'}}}}"
            self.write("bare.yaml", text.replace("{name: p}", annotated))
            self.assertEqual(lint().returncode, status)

    def test_all_advice_of_the_manual_can_be_switched_off(self):
        self.give("true")
        manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
        tables = re.findall(r"^\| (?:Id|Advice) \|.*?\n\n", manual + "\n", re.M | re.S)
        cells = " ".join(re.findall(r"^\| (`.*?) \|", "".join(tables), re.M))
        ids = re.findall("`(.*?)`", cells)
        self.assertGreater(len(ids), 45)
        done = self.usher("lint", "--skip-advice", ",".join(ids), "state.yaml")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_variant_of_a_crd_is_linted(self):
        def crd(rule):
            schema = {"type": "object", "x-kubernetes-validations": [{"rule": rule}]}
            version = {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": schema},
            }
            spec = {
                "group": "a.example",
                "scope": "Cluster",
                "names": {"kind": "Tap", "plural": "taps"},
                "versions": [version],
            }
            head = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
            return head | {"metadata": {"name": "taps.a.example"}, "spec": spec}

        done = self.usher(
            "lint", "-o", "jsonl", "-", stdin=stream(crd("true"), crd("self.flow > 0"))
        )
        self.assertEqual(
            [json.loads(line)["valid"] for line in done.stdout.splitlines()], [True, False]
        )

    def test_mends_for_what_does_not_compile(self):
        for expression, words in [
            ("object.kind.startswith('a')", "write `startsWith`"),
            ("object.kind.length() > 1", "write `size`"),
            ("has(object.metadata.labels['a'])", "('a' in object.metadata.labels)"),
            ("object.kind.matches('^(?!kube-).*')", "!TEXT.matches('^kube-')"),
            ("object.kind.find('a(?=b)') == ''", "no look-ahead"),
        ]:
            self.give(expression)
            self.assertIn(words, self.usher("lint", "state.yaml").stdout)

    def explain(self, expression, more=""):
        self.give(expression, more)
        three = "containers:\n" + "".join(
            f"      - {{name: c{i}, image: {image}}}\n" for i, image in enumerate("aba")
        )
        manifest = DEPLOYMENT.replace(
            "{containers: [{name: web, image: web}]}\n", f"\n      {three}"
        )
        self.write("web.yaml", manifest)
        done = self.usher("check", "-p", "state.yaml", "--explain", "-o", "jsonl", "web.yaml")
        return "\n".join(json.loads(done.stdout)["violations"][0]["explanation"])

    def test_an_explanation_names_every_item_and_follows_variables(self):
        for expression in (
            "variables.containers.all(c, c.image != 'a')",
            "!variables.containers.exists(c, c.image == 'a')",
            "size(variables.containers.filter(c, c.image == 'a')) == 0",
            "variables.containers.all(c, c.image == 'b' || c.missing)",
        ):
            with self.subTest(expression):
                items = re.findall(r"containers\[(\d)\] \(line (\d+)\)", self.explain(expression))
                self.assertEqual(items, [("0", "11"), ("2", "13")])
        self.assertIn(f"`{CONTAINERS}` is", self.explain("size(variables.containers) < 2"))

    def test_a_message_expression_that_fails_is_shown_and_fails_its_test(self):
        for message, status in (
            ("'to ' + object.metadata.labels.team", 1),
            ("'to ' + object.kind", 0),
        ):
            told = self.explain("false", f"      messageExpression: {json.dumps(message)}\n")
            self.assertEqual("no such key: team" in told, status == 1, told)
            case = {"name": "denied", "object": "web.yaml", "expect": "deny"}
            self.write("usher-test.yaml", json.dumps({"policies": ["state.yaml"], "cases": [case]}))
            done = self.usher("test", "usher-test.yaml")
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def test_eval_reads_a_policys_parameter_and_variables(self):
        self.give("true")
        self.write("web.yaml", DEPLOYMENT)
        asked = [
            "eval",
            "-p",
            "state.yaml",
            "-f",
            "web.yaml",
            "params.data.most + variables.containers[0].name",
        ]
        self.assertEqual(self.usher(*asked).stdout, '"5web"\n')
        self.write("other.yaml", policy("1 < 2").replace("name: p", "name: other"))
        self.assert_undecided(self.usher(*asked, "-p", "other.yaml"), "--in-policy")
        self.assertEqual(
            self.usher(*asked, "-p", "other.yaml", "--in-policy", "p").stdout, '"5web"\n'
        )
        self.assert_undecided(
            self.usher(*asked, "-p", "other.yaml", "--in-policy", "other"), "no binding"
        )
